// Exact nearest neighbours under a Minkowski distance.
//
// A pass in floats gives a lower bound on each distance, rounding errors included. Only rows whose
// bound could beat the k-th best are measured in doubles, so the float pass never picks a winner.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/simd/simd.hpp"
#include "ordkit/matrix.hpp"

namespace ordkit::knn {

struct Neighbour {
  double distance = 0;
  std::size_t row = 0;

  /// Ties go to the earlier row.
  auto operator<=>(const Neighbour&) const = default;
};

class Index {
public:
  /// Queries that share one sweep over the rows.
  static constexpr std::size_t batch = 32 * simd::tile_rows;

  Index(Matrix points, double p);

  [[nodiscard]] const Matrix& points() const { return points_; }
  [[nodiscard]] double p() const { return p_; }

  /// For each query, its `k` nearest rows, the nearest first. `k` is at most the number of rows.
  [[nodiscard]] std::vector<std::vector<Neighbour>> search(MatrixView queries, std::size_t k) const;

private:
  class Search;

  static constexpr std::size_t panel_rows = simd::tile_vectors * simd::lanes;

  /// Writes a point in the float pass's units, `step` apart, and gives its norm in them.
  double to_floats(std::span<const double> point, float* out, std::size_t step) const;
  /// The distance, squared if p is 2.
  [[nodiscard]] double measure(std::span<const double> a, std::span<const double> b) const;

  Matrix points_;
  double p_;
  bool manhattan_;  ///< Which distance the float pass bounds: L1, or else squared L2.
  double slack_;    ///< The float pass's error, as a fraction of the two points' norms.
  std::vector<double> centre_;
  double unit_ = 1;
  simd::Buffer panels_;   ///< Groups of `panel_rows` rows, each stored column by column.
  simd::Buffer offsets_;  ///< Where each row's float sum starts.
};

}  // namespace ordkit::knn

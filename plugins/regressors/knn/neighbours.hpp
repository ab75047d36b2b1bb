// Exact nearest neighbours under a Minkowski distance.
//
// A pass over the points on a lattice gives a lower bound on each distance. Only rows whose bound
// could beat the k-th best are measured in doubles, so that pass never picks a winner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lattice.hpp"
#include "ordkit/context.hpp"
#include "ordkit/matrix.hpp"
#include "ordkit/scratch.hpp"
#include "ordkit/simd.hpp"

namespace ordkit::knn {

struct Neighbour {
  double distance = 0;
  std::size_t row = 0;

  auto operator<=>(const Neighbour&) const = default;
};

using Neighbours = ScratchVector<Neighbour>;

/// Distances that differ only as rounding makes them, which depends on the order of the rows.
inline bool are_tied(double nearer, double further) { return further <= nearer * (1 + 1e-10); }

class Index {
public:
  /// Queries that share one sweep over the rows.
  static constexpr std::size_t batch = 32 * simd::tile_rows;

  Index(Matrix points, double p, const Context& context);

  [[nodiscard]] const Matrix& points() const { return points_; }
  [[nodiscard]] double p() const { return p_; }

  /// For each query, its `k` nearest rows and all that tie with the last, the nearest first.
  [[nodiscard]] ScratchVector<Neighbours> search(MatrixView queries, std::size_t k) const;

private:
  class Search;

  static constexpr std::size_t panel_rows = simd::tile_vectors * simd::lanes;

  /// The distance, squared if p is 2.
  [[nodiscard]] double measure(std::span<const double> a, std::span<const double> b) const;

  Matrix points_;
  double p_;
  Lattice lattice_;
  /// Groups of `panel_rows` rows, each stored word by word.
  std::vector<std::int32_t, simd::CacheAligned<std::int32_t>> panels_;
  std::vector<std::int32_t, simd::CacheAligned<std::int32_t>>
      offsets_;  ///< Where each row's sum starts.
};

}  // namespace ordkit::knn

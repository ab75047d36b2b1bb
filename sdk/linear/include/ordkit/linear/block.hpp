// A few rows of the design matrix, all of one level, and the sums over them that a fit spends its
// time on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/linear/algebra.hpp"

namespace ordkit::linear {

/// Rows are handled this many at a time, which keeps them in the cache.
inline constexpr Index block_rows = 256;
/// A value for each row of a block, on the stack.
using RowValues = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::ColMajor, block_rows, 1>;

/// Which part of a product to work out. A symmetric one needs only half.
enum class Triangle : std::uint8_t { lower, both };

/// An input that has one value in all but a few rows, as a rare category's indicator does.
struct SparseInput {
  bool is_noted = false;
  double usual = 0;
  std::vector<std::uint16_t> other_rows{};
};

/// To fill its last vector, a block repeats its last row with a weight of 0.
struct Block {
  [[nodiscard]] Index size() const { return x.rows(); }

  /// Lets products skip the rows in which the input is `usual`, if those are nearly all.
  void note_if_sparse(Index input, double usual);

  /// X b, for those inputs.
  [[nodiscard]] RowValues combine(std::span<const Index> inputs, const double* slopes) const;
  /// out += X' values, for those inputs.
  void add_dots(std::span<const Index> inputs, const RowValues& values, double* out) const;
  /// out += X_down' diag(factors) X_across. For `Triangle::lower`, the two are the same inputs.
  void add_products(std::span<const Index> down, std::span<const Index> across,
                    const RowValues& factors, Triangle triangle, Eigen::Ref<MatrixXd> out) const;

  std::size_t number = 0;             ///< In its design.
  Index level = 0;                    ///< Among the levels that have rows.
  std::vector<std::uint32_t> rows{};  ///< In the dataset.
  MatrixXd x{};
  RowValues weights{};
  std::vector<SparseInput> sparse{};  ///< By input, or empty if none is noted.
};

inline constexpr Index row_lanes = sizeof(simd::Doubles) / sizeof(double);

}  // namespace ordkit::linear

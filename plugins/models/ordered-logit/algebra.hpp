// The linear algebra that the parts of ordered-logit share.
#pragma once

#include "ordkit/simd/simd.hpp"  // Before Eigen: it brings in the intrinsics without false warnings.

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace ordkit::logit {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Rows are handled this many at a time, which keeps them in the cache.
inline constexpr Index block_rows = 256;
/// A value for each row of a block, on the stack.
using RowValues = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::ColMajor, block_rows, 1>;

/// A block's rows are padded to a multiple of this, with weights of 0.
inline constexpr Index row_lanes = sizeof(simd::Doubles) / sizeof(double);

/// Adds values . x.col(j) to out[j] for `Count` columns from `first`. They share each load of
/// values.
template <Index Count, class Out>
void add_dots(const MatrixXd& x, const RowValues& values, Index first, Out& out) {
  std::array<simd::Doubles, Count> sums{};
  for (Index i = 0; i < x.rows(); i += row_lanes) {
    const simd::Doubles shared = simd::load(&values[i]);
#pragma GCC unroll 8
    for (Index j = 0; j < Count; ++j) sums[j] += shared * simd::load(&x(i, first + j));
  }
#pragma GCC unroll 8
  for (Index j = 0; j < Count; ++j) out[first + j] += simd::sum(sums[j]);
}

/// out += X' values, for the columns from `first` on.
template <class Out>
void add_products(const MatrixXd& x, const RowValues& values, Out&& out, Index first = 0) {
  for (; first + 6 <= x.cols(); first += 6) add_dots<6>(x, values, first, out);
  switch (x.cols() - first) {
    case 1: return add_dots<1>(x, values, first, out);
    case 2: return add_dots<2>(x, values, first, out);
    case 3: return add_dots<3>(x, values, first, out);
    case 4: return add_dots<4>(x, values, first, out);
    case 5: return add_dots<5>(x, values, first, out);
    default: return;
  }
}

/// Adds the lower triangle of X' diag(weights) X.
inline void add_gram(const MatrixXd& x, const RowValues& weights, MatrixXd& gram) {
  for (Index j = 0; j < x.cols(); ++j) add_products(x, weights * x.col(j).array(), gram.col(j), j);
}

}  // namespace ordkit::logit

// The linear algebra that the parts of ordered-logit share.
#pragma once

#include "common/simd/simd.hpp"  // Before Eigen: it brings in the intrinsics without false warnings.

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

/// Adds the lower triangle of X' diag(weights) X.
inline void add_gram(const MatrixXd& x, const RowValues& weights, MatrixXd& gram) {
  for (Index j = 0; j < x.cols(); ++j) {
    const RowValues weighted = weights * x.col(j).array();
    for (Index i = j; i < x.cols(); ++i) gram(i, j) += weighted.matrix().dot(x.col(i));
  }
}

}  // namespace ordkit::logit

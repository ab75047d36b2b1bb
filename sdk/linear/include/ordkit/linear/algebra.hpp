// Dense linear algebra. Eigen's heavy templates are compiled once, behind these functions.
#pragma once

#include "ordkit/simd/simd.hpp"  // Before Eigen: it brings in the intrinsics without false warnings.

#include <Eigen/Core>
#include <span>
#include <vector>

#include "ordkit/context.hpp"

namespace ordkit::linear {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Index = Eigen::Index;

MatrixXd product(const MatrixXd& left, const MatrixXd& right);

/// outer * inner * outer'.
MatrixXd sandwich(const MatrixXd& outer, const MatrixXd& inner);

class Cholesky {
public:
  /// Reads the lower triangle.
  explicit Cholesky(MatrixXd matrix);

  /// Nothing else may be asked unless it is.
  [[nodiscard]] bool is_positive_definite() const { return is_positive_definite_; }
  [[nodiscard]] double log_determinant() const;
  [[nodiscard]] VectorXd solve(VectorXd right) const;
  [[nodiscard]] MatrixXd solve(MatrixXd right) const;
  [[nodiscard]] MatrixXd inverse(const Context& context) const;

private:
  MatrixXd lower_;
  bool is_positive_definite_;
};

/// Factors a Gram matrix as root * root', a column at a time, and passes over each column that the
/// earlier ones explain.
struct IndependentColumns {
  explicit IndependentColumns(const MatrixXd& gram);

  /// The weights with which the kept columns make up this one.
  [[nodiscard]] VectorXd recipe(Index column) const;

  std::vector<Index> kept;
  MatrixXd root;
};

}  // namespace ordkit::linear

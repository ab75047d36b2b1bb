// Maximises the likelihood of a cumulative link model by Newton's method with a line search.
#pragma once

#include <optional>

#include "design_matrix.hpp"
#include "link.hpp"

namespace ordkit::logit {

struct Point {
  VectorXd cuts{};
  VectorXd slopes{};
};

/// The information matrix [T B; B' A], factored. T, for the cuts, is tridiagonal, so a solve costs
/// time in proportion to the levels, and only the Schur complement A - B' T^-1 B is dense.
class Information {
public:
  Information() = default;
  Information(VectorXd diagonal, const VectorXd& beside, const MatrixXd& cross,
              const MatrixXd& slopes);

  [[nodiscard]] bool positive_definite() const;
  [[nodiscard]] Point solve(const Point& right) const;

  [[nodiscard]] MatrixXd slope_covariance() const;
  /// The variance of each cut + shift.slopes.
  [[nodiscard]] VectorXd cut_variances(const VectorXd& shift) const;

private:
  [[nodiscard]] VectorXd solve_cuts(VectorXd right) const;

  VectorXd pivots_, ratios_;  ///< T = L D L'.
  MatrixXd absorbed_;         ///< T^-1 B.
  Eigen::LLT<MatrixXd> schur_;
};

struct Problem {
  const DesignMatrix& design;
  Link link = Link::logit;
  double l2 = 0;
  std::optional<Index> divide_after{};  ///< If set, two levels: those up to this one, and the rest.
};

struct Solution {
  Point point{};
  double log_likelihood = 0;  ///< Without the penalty.
  Information information{};
  std::size_t iterations = 0;
  bool converged = false;
  VectorXd drift{};  ///< The last step of the slopes. If there is no maximum, the way to infinity.
};

/// From no slopes, and cuts that give each level its share.
Point starting_point(const DesignMatrix& design, Link link);

Solution maximise(const Problem& problem, Point start, const Context& context);

}  // namespace ordkit::logit

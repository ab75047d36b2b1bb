// The likelihood with the random intercepts integrated out, and its exact gradient.
//
// The effects are L u, with u standard normal. Let J(u) = log p(y | u) - |u|^2 / 2, with its mode
// at m and the precision H there. Laplace's approximation is J(m) - log|H| / 2. For one factor,
// adaptive quadrature corrects each group's part of that from nodes around its mode.
#pragma once

#include <memory>

#include "ordkit/linear.hpp"
#include "precision.hpp"

namespace ordkit::linear {

/// The `memo` of the derivatives.
struct Mode {
  VectorXd u;
  VectorXd variances{};
  std::shared_ptr<const Precision> precision{};
};

/// The parameters are those that are laid out, and then each factor's standard deviation. Its sign
/// makes no difference, so a variance of 0 is no boundary.
class Marginal final : public Likelihood {
public:
  Marginal(const Design& design, const Groups& groups, Link link, unsigned nodes);

  [[nodiscard]] VectorXd start() const override;
  [[nodiscard]] VectorXd restart(const VectorXd& point) const override;
  [[nodiscard]] Derivatives at(const VectorXd& point, const std::any& memo,
                               const Context& context) const override;

private:
  class Evaluation;

  const Design& design_;
  const Groups& groups_;
  Link link_;
  std::vector<Node> nodes_;
  bool is_dear_to_factor_ = false;
};

}  // namespace ordkit::linear

// A fit's random intercepts: their errors, their report, and the form in which they predict.
#pragma once

#include "groups.hpp"
#include "ordkit/linear.hpp"
#include "ordkit/report.hpp"

namespace ordkit::linear {

class RandomIntercepts {
public:
  /// The fit is of a `Marginal`.
  RandomIntercepts(const Fit& fit, const Groups& groups);

  /// From differences of the gradient, which also show how the effects follow the parameters.
  MatrixXd measure_information(const Context& context);

  [[nodiscard]] std::vector<std::string> parameter_names() const;
  void report_deviations(const Context& context, Report& report) const;
  void report_effects(Report& report) const;

  /// With errors if the fit has a covariance.
  [[nodiscard]] std::vector<Intercepts> for_prediction() const;

private:
  [[nodiscard]] Index parameter_of(const Factor& factor) const;
  [[nodiscard]] VectorXd effects_at(const VectorXd& point, const std::any& memo) const;
  [[nodiscard]] std::span<const double> row_of(const Factor& factor, Index group) const;

  const Fit& fit_;
  const Groups& groups_;
  const Dataset& data_;
  VectorXd effects_;
  VectorXd deviations_;     ///< Of each effect, given the rows and the parameters.
  MatrixXd sensitivities_;  ///< Effects by parameters.
};

}  // namespace ordkit::linear

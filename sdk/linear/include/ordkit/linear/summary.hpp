// What a statistician reads off a fit, in the columns' own units.
#pragma once

#include <string>
#include <vector>

#include "ordkit/linear/fit.hpp"
#include "ordkit/report.hpp"

namespace ordkit::linear {

/// Adds the log-likelihood, the tables of estimates, the covariance, and a curve for each column
/// that a function bends. `more_names` are for any parameters after those that are laid out.
void report_estimates(const Fit& fit, Link link, const std::vector<std::string>& more_names,
                      Report& report);

/// The fit as it predicts, with its errors if it has any.
Equation equation_of(const Fit& fit, Link link);

}  // namespace ordkit::linear

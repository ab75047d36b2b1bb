// What a statistician reads off a fit, in the columns' own units.
#pragma once

#include <cstdint>

#include "newton.hpp"
#include "ordkit/report.hpp"

namespace ordkit::logit {

enum class BrantMode : std::uint8_t { if_quick, always, never };

/// Adds the coefficients and cuts with their standard errors, the log-likelihood and the AIC.
void report_estimates(const Problem& problem, const Solution& fit, const Dataset& data,
                      Report& report);

/// Adds the test of proportional odds, or says why there is none.
void report_brant(const Problem& problem, const Solution& fit, BrantMode mode, const Dataset& data,
                  const Context& context, Report& report);

}  // namespace ordkit::logit

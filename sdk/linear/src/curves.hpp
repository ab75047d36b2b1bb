// The effect of a column that enters through a logarithm, a polynomial or a spline.
#pragma once

#include "ordkit/linear/fit.hpp"
#include "ordkit/report.hpp"

namespace ordkit::linear {

/// Against the column's median, through all of its terms in the location, with the other columns
/// at their means.
void report_curves(const Fit& fit, std::string_view unit, Report& report);

}  // namespace ordkit::linear

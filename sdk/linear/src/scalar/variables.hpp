// Fits the variable that a symbol of a formula stands for.
#pragma once

#include "ordkit/linear/terms.hpp"

namespace ordkit::linear {

/// A factor has the levels of `rows`. A curve's knots come from all the rows, as they do in R.
Variable fit_variable(const Symbol& symbol, const Observations& observed,
                      std::span<const std::size_t> rows);

}  // namespace ordkit::linear

// What a linear model tells its user about the rows and the inputs, whatever its likelihood.
#pragma once

#include "ordkit/linear/model.hpp"

namespace ordkit::linear {

/// Outliers, inputs that are left out, references, and the values that each column may take.
void remark_on_design(const Task& task, const Formulas& formulas, bool is_penalised);

void remark_on_missing(const Observations& observed, const Formulas& formulas, std::size_t complete,
                       bool are_enough, const Context& context, Report& report);

void remark_on_crossing(const Task& task, const Equation& equation);

}  // namespace ordkit::linear

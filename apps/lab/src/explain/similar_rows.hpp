// The rows that are most like one row, in the columns that matter to a model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

/// For each column, how far the expected level moves on average when it is shuffled among the rows.
std::vector<double> column_influence(const Model& model, MatrixView rows, std::uint64_t seed,
                                     const Context& context);

/// Gower's (1971) distance from `row` to each of the others, with numbers taken by their place
/// among the training values, and columns weighted by their influence. Its mean over the others
/// is 1.
std::vector<double> distances_from(const Model& model, std::span<const double> row,
                                   MatrixView others, std::span<const double> influence);

}  // namespace ordkit::lab

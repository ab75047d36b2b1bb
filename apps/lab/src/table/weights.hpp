// What a table's weights mean, and the rows that they stand for.
#pragma once

#include <span>

#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// Decides their kind, and says so. Sampling weights get a mean of 1. A count becomes that many
/// rows, or in a large table a few parts, so that folds can divide it.
void settle_weights(Table& table, WeightKind kind, const Context& context);

void scale_to_mean_1(std::span<double> weights);

/// The table's labelled rows, with the matrix of its features. It borrows from both.
Dataset rows_of(const Table& table, const Matrix& features);

}  // namespace ordkit::lab

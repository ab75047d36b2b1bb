// A model has learned nothing of an empty cell in a column that training always had filled, and its
// intervals were calibrated on no such row.
#pragma once

#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

/// Widens each such row's interval to hold those that it would have with its blanks filled so as to
/// lower the level most, and to raise it most.
void widen_for_blanks(const Model& model, MatrixView features, const Answers& out,
                      const Context& context);

}  // namespace ordkit::lab

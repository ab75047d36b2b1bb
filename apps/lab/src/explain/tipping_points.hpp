// What one column of a row would have to hold, alone, for the row to get another level.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

struct TippingPoint {
  double value = 0;
  Rank rank = 0;  ///< What the model predicts there.
};

struct TippingPoints {
  std::optional<TippingPoint> rise{}, fall{};
};

/// The nearest round numbers within the training range, or the commonest categories. `rank` is the
/// row's own. The model must have summaries.
TippingPoints find_tipping_points(const Model& model, std::span<const double> row, Rank rank,
                                  std::size_t column, const Context& context);

}  // namespace ordkit::lab

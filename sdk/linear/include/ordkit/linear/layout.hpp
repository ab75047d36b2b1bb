// Where each coefficient stands in the vector of parameters.
#pragma once

#include <algorithm>
#include <iterator>
#include <span>
#include <vector>

#include "ordkit/linear/terms.hpp"

namespace ordkit::linear {

/// For each cut, theta and the nominal slopes; then the location's slopes; then the scale's. Each
/// list holds inputs.
struct Layout {
  [[nodiscard]] Index cut_start(Index cut) const { return cut * std::ssize(nominal); }
  [[nodiscard]] Index location_start() const { return cut_start(cuts); }
  [[nodiscard]] Index scale_start() const { return location_start() + std::ssize(location); }
  [[nodiscard]] Index size() const { return scale_start() + std::ssize(scale); }

  [[nodiscard]] bool is_theta(Index parameter) const {
    return parameter < location_start() && parameter % std::ssize(nominal) == 0;
  }

  [[nodiscard]] Index input_of(Index parameter) const {
    if (parameter >= scale_start()) return scale[parameter - scale_start()];
    if (parameter >= location_start()) return location[parameter - location_start()];
    return nominal[parameter % std::ssize(nominal)];
  }

  /// One, or for a nominal input one at each cut. None if the input is left out.
  [[nodiscard]] std::vector<Index> parameters_of(Index input) const {
    std::vector<Index> found;
    for (Index parameter = 0; parameter < size(); ++parameter) {
      if (input_of(parameter) == input) found.push_back(parameter);
    }
    return found;
  }

  [[nodiscard]] std::vector<Index> parameters_of(std::span<const Index> inputs) const {
    std::vector<Index> found;
    for (const Index input : inputs) {
      std::ranges::copy(parameters_of(input), std::back_inserter(found));
    }
    return found;
  }

  Index cuts = 0;
  std::vector<Index> nominal{0};  ///< The constant comes first.
  std::vector<Index> location{};
  std::vector<Index> scale{};
};

}  // namespace ordkit::linear

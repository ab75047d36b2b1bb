// Turns rows with counts into rows that folds can divide.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "ordkit/sdk/copies.hpp"

namespace ordkit {

struct CountParts {
  std::vector<std::size_t> rows{};  ///< The row that each is a part of.
  std::vector<double> weights{};
};

/// Held out whole, a count would take all rows of its kind from training. Up to 20,000 in all, a
/// count becomes that many rows; beyond, larger parts bound the cost.
inline CountParts divide_counts(const Dataset& data) {
  constexpr double most_expanded = 20'000;
  constexpr double parts_per_row = 5;
  const double total = total_weight(data);
  const double part =
      std::ceil(total / std::max(most_expanded, parts_per_row * static_cast<double>(data.rows())));
  // Copies stay in one fold, so dividing theirs would only cost time.
  const auto copies = total > most_expanded ? std::optional(Copies(data)) : std::nullopt;
  CountParts parts;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const double count = data.weight(row);
    const double whole_parts = copies && copies->include(row) ? 1 : std::floor(count / part);
    const auto others = static_cast<std::size_t>(std::max(whole_parts - 1, 0.0));
    parts.rows.insert(parts.rows.end(), others + 1, row);
    parts.weights.insert(parts.weights.end(), others, part);
    parts.weights.push_back(count - part * static_cast<double>(others));
  }
  return parts;
}

}  // namespace ordkit

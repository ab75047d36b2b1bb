// Turns rows with counts into rows that folds can divide.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "ordkit/sdk/copies.hpp"

namespace ordkit {

struct CountParts {
  std::vector<std::size_t> rows{};  ///< The row that each is a part of.
  std::vector<double> weights{};
};

/// Whether whole weights are rounded survey weights, whose rows must not be divided among folds.
/// A table of counts with many empty cells has small counts too; these have almost none.
inline bool look_like_survey_weights(const Dataset& data) {
  constexpr std::size_t fewest_rows = 30;
  const auto small = std::ranges::count_if(data.weights, [](double count) { return count < 3; });
  if (data.rows() < fewest_rows || 50 * static_cast<std::size_t>(small) > data.rows()) return false;
  const RowSets patterns = RowSets::of_equal(data.features);
  const RowSets cells = RowSets::by(data.rows(), [&](std::size_t row) {
    return patterns.of_row[row] * data.levels() + data.rank(row);
  });
  const std::size_t possible = patterns.count() * present_levels(data).size();
  return 3 * cells.count() <= 2 * possible;
}

/// Held out whole, a count would take all rows of its kind from training. Up to 20,000 in all, a
/// count becomes that many rows; beyond, larger parts bound the cost.
inline CountParts divide_counts(const Dataset& data) {
  constexpr double most_expanded = 20'000;
  constexpr double parts_per_row = 5;
  const double total = total_weight(data);
  const double part =
      std::ceil(total / std::max(most_expanded, parts_per_row * static_cast<double>(data.rows())));
  const Copies copies(data);
  const bool are_respondents = look_like_survey_weights(data);
  // Copies stay in one fold, so dividing theirs does no harm, but costs time.
  const auto stays_whole = [&](std::size_t row) {
    return copies.include(row) ? total > most_expanded : are_respondents;
  };
  CountParts parts;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const double count = data.weight(row);
    const double whole_parts = stays_whole(row) ? 1 : std::floor(count / part);
    const auto others = static_cast<std::size_t>(std::max(whole_parts - 1, 0.0));
    parts.rows.insert(parts.rows.end(), others + 1, row);
    parts.weights.insert(parts.weights.end(), others, part);
    parts.weights.push_back(count - part * static_cast<double>(others));
  }
  return parts;
}

}  // namespace ordkit

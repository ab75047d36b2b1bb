// Small facts about a scale and how rows fall on it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/matrix.hpp"
#include "ordkit/state.hpp"

namespace ordkit {

/// The default cost: the distance between the true and the predicted level.
inline Matrix distance_costs(std::span<const double> level_values) {
  Matrix costs(level_values.size(), level_values.size());
  for (std::size_t truth = 0; truth < costs.rows(); ++truth) {
    for (std::size_t predicted = 0; predicted < costs.columns(); ++predicted) {
      costs(truth, predicted) = std::abs(level_values[truth] - level_values[predicted]);
    }
  }
  return costs;
}

inline bool has_distance_costs(const Dataset& data) {
  return std::ranges::equal(data.costs.cells(), distance_costs(data.level_values).cells());
}

/// The total weight of each level's rows.
inline std::vector<double> level_weights(const Dataset& data) {
  std::vector<double> totals(data.levels());
  for (std::size_t i = 0; i < data.rows(); ++i) totals[data.rank(i)] += data.weight(i);
  return totals;
}

/// The ranks that have rows, in order.
inline std::vector<std::size_t> present_levels(const Dataset& data) {
  const std::vector<double> totals = level_weights(data);
  std::vector<std::size_t> present;
  for (std::size_t k = 0; k < totals.size(); ++k) {
    if (totals[k] > 0) present.push_back(k);
  }
  return present;
}

inline double total_weight(const Dataset& data) {
  return data.weights.empty() ? static_cast<double>(data.rows())
                              : std::accumulate(data.weights.begin(), data.weights.end(), 0.0);
}

/// P(y > k) in the training rows, kept strictly falling by half a row at every level.
inline std::vector<double> prior_exceedance(const Dataset& data) {
  const double half_row = total_weight(data) / static_cast<double>(2 * data.rows());
  const std::vector<double> weights = level_weights(data);
  const double total = total_weight(data) + half_row * static_cast<double>(data.levels());
  std::vector<double> q(data.levels() - 1);
  double above = 0;
  for (std::size_t k = q.size(); k > 0; --k) q[k - 1] = above += (weights[k] + half_row) / total;
  return q;
}

/// Whether a weight counts repeated rows, or only says how much a row matters.
inline bool weights_are_counts(const Dataset& data) {
  if (data.weight_kind != WeightKind::by_value) return data.weight_kind == WeightKind::counts;
  return std::ranges::all_of(data.weights,
                             [](double weight) { return weight == std::floor(weight); });
}

inline bool has_counts(const Dataset& data) {
  return !data.weights.empty() && weights_are_counts(data);
}

/// How many rows the data stand for.
inline double observations(const Dataset& data) {
  return weights_are_counts(data) ? total_weight(data) : static_cast<double>(data.rows());
}

/// Reads and checks a saved `present_levels`.
inline std::vector<std::size_t> read_present_levels(Reader& in) {
  std::vector<std::size_t> present = in.vector<std::size_t>();
  Reader::require(!present.empty() && present.back() < in.levels() &&
                      std::ranges::adjacent_find(present, std::greater_equal{}) == present.end(),
                  "the levels with rows");
  return present;
}

/// Row weights under which every level that occurs counts equally. Their total is unchanged.
inline std::vector<double> balanced_weights(const Dataset& data) {
  const std::vector<double> totals = level_weights(data);
  const double per_level = total_weight(data) / static_cast<double>(present_levels(data).size());
  std::vector<double> weights(data.rows());
  for (std::size_t i = 0; i < data.rows(); ++i) {
    weights[i] = data.weight(i) / totals[data.rank(i)] * per_level;
  }
  return weights;
}

/// The costs under which every level that occurs counts equally: each true level's are divided by
/// its share of the rows. Those of a level without rows become 0.
inline Matrix balanced_costs(Matrix costs, const Dataset& data) {
  const std::vector<double> totals = level_weights(data);
  const double per_level = total_weight(data) / static_cast<double>(present_levels(data).size());
  for (std::size_t truth = 0; truth < totals.size(); ++truth) {
    for (double& cost : costs.row(truth)) cost *= totals[truth] > 0 ? per_level / totals[truth] : 0;
  }
  return costs;
}

}  // namespace ordkit

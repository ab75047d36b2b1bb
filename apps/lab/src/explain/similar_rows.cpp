#include "explain/similar_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ordkit/lab/reasons.hpp"
#include "ordkit/sdk/random.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit::lab {
namespace {

/// From 0 to 1 across the training values, and on beyond them.
double place_among(const std::vector<double>& quantiles, double value) {
  const auto steps = static_cast<double>(quantiles.size() - 1);
  const auto tied = std::ranges::equal_range(quantiles, value);
  const auto below = static_cast<double>(tied.begin() - quantiles.begin());
  if (!tied.empty()) return (below + static_cast<double>(tied.size() - 1) / 2) / steps;
  if (value > quantiles.front() && value < quantiles.back()) {
    return (below - (tied.begin()[0] - value) / (tied.begin()[0] - tied.begin()[-1])) / steps;
  }
  const double range = quantiles.back() - quantiles.front();
  return range > 0 ? std::clamp((value - quantiles.front()) / range, -1.0, 2.0) : 2;
}

double difference(const ColumnSummary& summary, double first, double second) {
  if (std::isnan(first) || std::isnan(second)) {
    return std::isnan(first) == std::isnan(second) ? 0 : 1;
  }
  if (summary.quantiles.empty()) return first == second ? 0 : 1;
  return std::abs(place_among(summary.quantiles, first) - place_among(summary.quantiles, second));
}

}  // namespace

std::vector<double> column_influence(const Model& model, MatrixView rows, std::uint64_t seed,
                                     const Context& context) {
  std::vector<std::size_t> chosen = Random(seed).permutation(rows.rows());
  chosen.resize(
      std::min(chosen.size(), std::clamp<std::size_t>(100'000 / rows.columns(), 20, 300)));
  const Matrix sample = gather_rows(rows, chosen);
  const std::vector<double> intact = expected_levels(model, sample, context);
  std::vector<double> influence(rows.columns());
  context.parallel_for(influence.size(), [&](std::size_t j) {
    if (!model.schema()[j].is_used) return;
    Matrix shuffled = sample;
    for (std::size_t i = 0; i < sample.rows(); ++i) {
      shuffled(i, j) = sample((i + 1) % sample.rows(), j);
    }
    const std::vector<double> moved = expected_levels(model, shuffled, context);
    for (std::size_t i = 0; i < moved.size(); ++i) {
      influence[j] += std::abs(moved[i] - intact[i]) / static_cast<double>(moved.size());
    }
  });
  return influence;
}

std::vector<double> distances_from(const Model& model, std::span<const double> row,
                                   MatrixView others, std::span<const double> influence) {
  const bool is_blind = std::ranges::max(influence) == 0;
  std::vector<double> distances(others.rows());
  std::vector<double> gaps(others.rows());
  double total = 0;
  for (std::size_t j = 0; j < row.size(); ++j) {
    const double weight = is_blind ? 1 : influence[j];
    if (weight == 0) continue;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      gaps[i] = difference(model.summaries()[j], row[j], others(i, j));
    }
    const double mean = std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(gaps.size());
    if (!(mean > 0)) continue;
    for (std::size_t i = 0; i < gaps.size(); ++i) distances[i] += weight * gaps[i] / mean;
    total += weight;
  }
  for (double& distance : distances) distance = total > 0 ? distance / total : 0;
  return distances;
}

}  // namespace ordkit::lab

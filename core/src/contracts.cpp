#include "contracts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

namespace ordkit {
namespace {

using abi::span_or_empty;

/// Counts without stopping early, which vectorises.
template <class Range, class Test>
bool any(const Range& items, const Test& test) {
  return std::ranges::count_if(items, test) > 0;
}

bool not_finite(double value) { return !std::isfinite(value); }

bool any_outside(std::span<const Rank> ranks, std::size_t levels) {
  return any(ranks, [&](Rank rank) { return static_cast<std::size_t>(rank) >= levels; });
}

void check_probabilities(MatrixView probabilities) {
  constexpr double tolerance = 1e-6;
  for (std::size_t i = 0; i < probabilities.rows(); ++i) {
    const auto row = probabilities.row(i);
    if (any(row, [](double p) { return !(p >= 0); })) {
      throw Error("returned a probability that is negative or NaN");
    }
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    if (std::abs(sum - 1) > tolerance) throw Error("returned probabilities that sum to ", sum);
  }
}

void check_codes(const Dataset& data) {
  for (std::size_t j = 0; j < data.columns(); ++j) {
    if (data.is_category(j) && data.direction(j) != 0) {
      throw Error("cannot keep ", data.column_name(j),
                  " monotone, since it is taken as categories");
    }
    const auto count = static_cast<double>(data.categories(j).size());
    for (std::size_t i = 0; data.is_category(j) && i < data.rows(); ++i) {
      const double cell = data.features(i, j);
      if (cell < 0 || cell >= count) {
        throw Error("was given the code ", cell, " for ", data.column_name(j), ", which has ",
                    count, " categories");
      }
    }
  }
}

}  // namespace

void check_features(std::span<const double> features) {
  if (any(features, [](double value) { return std::isinf(value); })) {
    throw Error("was given an infinite feature");
  }
}

void check_input(const Dataset& data, const Descriptor& component) {
  if (data.levels() < 2 || any(data.level_values, not_finite) ||
      std::ranges::adjacent_find(data.level_values, std::greater_equal{}) !=
          data.level_values.end()) {
    throw Error("needs at least two levels, with increasing values");
  }
  if (data.rows() == 0 && component.learns) throw Error("has no rows to work on");
  if (any_outside(data.ranks, data.levels())) throw Error("was given a rank outside the scale");
  check_features(data.features.cells());
  check_codes(data);
  if (any(data.costs.cells(), [](double cost) { return !(std::abs(cost) <= 1e100); })) {
    throw Error("needs costs of at most 1e100");
  }
  if (any(data.weights, [](double weight) { return !(weight >= 1e-100 && weight <= 1e100); })) {
    throw Error("needs weights between 1e-100 and 1e100");
  }
  if (component.kind == Kind::mapper && (data.columns() != 1 || any(data.scores(), not_finite))) {
    throw Error("needs one finite score for each row");
  }
  if (!data.weights.empty() && !component.takes_weights && component.kind != Kind::splitter) {
    throw Error("does not take weights; fit it without --weight");
  }
  if (data.has_directions() && !component.keeps_monotone && component.kind != Kind::splitter) {
    throw Error("cannot keep a column monotone; fit it without --increasing and --decreasing");
  }
}

void poison_output(const ordkit_batch& batch) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  std::ranges::fill(span_or_empty(batch.scores, batch.rows), nan);
  std::ranges::fill(span_or_empty(batch.cuts, batch.levels - 1), nan);
  std::ranges::fill(span_or_empty(batch.ranks, batch.rows), -1);
  std::ranges::fill(span_or_empty(batch.probabilities, batch.rows * batch.levels), nan);
}

void check_output(const ordkit_batch& batch) {
  if (any(span_or_empty(batch.scores, batch.rows), not_finite)) {
    throw Error("returned a score that is NaN or infinite");
  }
  const auto cuts = span_or_empty(batch.cuts, batch.levels - 1);
  if (any(cuts, not_finite)) throw Error("returned a cut that is NaN or infinite");
  if (!std::ranges::is_sorted(cuts)) throw Error("returned cuts that decrease");
  if (any_outside(span_or_empty(batch.ranks, batch.rows), batch.levels)) {
    throw Error("returned a rank outside 0 to ", batch.levels - 1);
  }
  if (batch.probabilities != nullptr) {
    check_probabilities({batch.probabilities, batch.rows, batch.levels});
  }
}

void check_split(const Split& split, std::size_t rows) {
  if (split.folds.empty()) throw Error("returned no folds");
  std::vector<bool> used;
  for (const auto& [train, test] : split.folds) {
    if (train.empty() || test.empty()) throw Error("returned a fold with an empty side");
    used.assign(rows, false);
    for (const auto* side : {&train, &test}) {
      for (const std::size_t row : *side) {
        if (row >= rows) throw Error("returned row ", row, " of a table with ", rows, " rows");
        if (used[row]) throw Error("returned a fold that holds row ", row, " twice");
        used[row] = true;
      }
    }
  }
}

}  // namespace ordkit

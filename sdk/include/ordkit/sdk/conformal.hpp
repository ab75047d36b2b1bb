// Intervals by split conformal prediction (Vovk, Gammerman and Shafer, 2005).
//
// A level's tail is the probability of it and of all levels further from the prediction. An
// interval holds the levels whose tail reaches a threshold, and held-out rows show which threshold
// gives which coverage.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "ordkit/extensions.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/metrics.hpp"

namespace ordkit {

/// What models predicted for training rows that they had not seen.
struct HeldOutPrediction {
  std::vector<std::size_t> rows{};
  Prediction prediction{};
};

inline double mean_absolute_error(const Dataset& data, std::span<const HeldOutPrediction> folds) {
  Tally tally(data.levels());
  for (const auto& [rows, prediction] : folds) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      tally.add(data.ranks[rows[i]], prediction.ranks[i], data.weight(rows[i]));
    }
  }
  return tally.value(Metric::mae, data.level_values, data.costs);
}

class ConformalIntervals {
public:
  ConformalIntervals(const Dataset& data, std::span<const HeldOutPrediction> folds) {
    if (folds.front().prediction.probabilities.rows() == 0) count_errors(data, folds);
    std::vector<std::pair<double, double>> tails;  // Of the true level, with the row's weight.
    double total = 0;
    double squares = 0;
    for (const auto& [rows, prediction] : folds) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const Rank rank = prediction.ranks[i];
        const auto p = errors_.empty() ? prediction.probabilities.row(i) : errors_around(rank);
        const double weight = data.weight(rows[i]);
        tails.emplace_back(tail_of(data.ranks[rows[i]], rank, p), weight);
        total += weight;
        squares += weight * weight;
      }
    }
    const double count = has_counts(data) ? total : total * total / squares;
    std::ranges::sort(tails, std::greater{});
    std::size_t taken = 0;
    double covered = 0;
    while (thresholds_.size() + 1 < steps) {
      const double wanted =
          share_to_cover(static_cast<double>(thresholds_.size() + 1) / steps, count);
      while (taken < tails.size() && covered < wanted * total) covered += tails[taken++].second;
      thresholds_.push_back(covered < wanted * total ? 0 : tails[taken - 1].first);
    }
  }

  ConformalIntervals(Reader& in, bool has_probabilities)
      : errors_(in.vector<double>(has_probabilities ? 0 : 2 * in.levels() - 1)),
        thresholds_(in.vector<double>(steps - 1)) {}

  void save(Writer& out) const { out.write(errors_, thresholds_); }

  /// See `Intervals::around`.
  [[nodiscard]] Interval around(Rank rank, std::span<const double> probabilities,
                                double coverage) const {
    const std::span<const double> p = errors_.empty() ? probabilities : errors_around(rank);
    const double step = std::ceil(coverage * steps - 1e-9);
    const double threshold =
        step < steps ? thresholds_[static_cast<std::size_t>(std::max(step, 1.0)) - 1] : 0;
    const auto reaches = [&](Rank /*level*/, double tail) { return tail >= threshold; };
    return {search(0, rank, p, reaches).first, search(last_of(p), rank, p, reaches).first};
  }

private:
  /// A coverage is rounded up to the next of this many.
  static constexpr std::size_t steps = 1'000;

  /// More than the coverage itself. One saved model serves many rows, so it is not enough to be
  /// right on average: this allows for the luck of `count` rows 19 times in 20 (Vovk, 2012).
  static double share_to_cover(double coverage, double count) {
    return coverage +
           std::max(coverage / count, 1.645 * std::sqrt(coverage * (1 - coverage) / count));
  }

  static Rank last_of(std::span<const double> p) { return static_cast<Rank>(p.size()) - 1; }

  /// From an end of the scale toward `rank`: the first level that `stops` accepts, and its tail.
  template <class Stops>
  static std::pair<Rank, double> search(Rank end, Rank rank, std::span<const double> p,
                                        const Stops& stops) {
    double sum = 0;
    for (Rank level = end; level != rank; level += end < rank ? 1 : -1) {
      sum += p[static_cast<std::size_t>(level)];
      // Among levels that are given no chance at all, the nearer come first.
      const double tail = sum + 1e-9 / std::abs(level - rank);
      if (stops(level, tail)) return {level, tail};
    }
    return {rank, 2};
  }

  static double tail_of(Rank truth, Rank rank, std::span<const double> p) {
    const auto is_truth = [&](Rank level, double /*tail*/) { return level == truth; };
    return search(truth < rank ? 0 : last_of(p), rank, p, is_truth).second;
  }

  void count_errors(const Dataset& data, std::span<const HeldOutPrediction> folds) {
    errors_.resize(2 * data.levels() - 1);
    double total = 0;
    for (const auto& [rows, prediction] : folds) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto rank = static_cast<std::size_t>(prediction.ranks[i]);
        errors_[data.levels() - 1 + data.rank(rows[i]) - rank] += data.weight(rows[i]);
        total += data.weight(rows[i]);
      }
    }
    for (double& share : errors_) share /= total;
  }

  [[nodiscard]] std::span<const double> errors_around(Rank rank) const {
    const std::size_t levels = (errors_.size() + 1) / 2;
    return std::span(errors_).subspan(levels - 1 - static_cast<std::size_t>(rank), levels);
  }

  /// In place of probabilities: how often the truth lay each number of levels from the prediction.
  std::vector<double> errors_;
  std::vector<double> thresholds_;
};

}  // namespace ordkit

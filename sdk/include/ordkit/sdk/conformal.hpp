// Intervals by split conformal prediction (Vovk, Gammerman and Shafer, 2005).
//
// A level's tail is the probability of it and of all levels further from the prediction. An
// interval holds the levels whose tail reaches a threshold, and held-out rows show which threshold
// gives which coverage.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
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
    std::vector<std::pair<double, std::size_t>> tails;  // Of the true level, with its row.
    for (const auto& [rows, prediction] : folds) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const Rank rank = prediction.ranks[i];
        const auto p = errors_.empty() ? prediction.probabilities.row(i) : errors_around(rank);
        tails.emplace_back(tail_of(data.ranks[rows[i]], rank, p), rows[i]);
      }
    }
    std::ranges::sort(tails, std::greater{});
    Coverage reached(data, folds);
    std::size_t taken = 0;
    while (thresholds_.size() + 1 < steps) {
      const double coverage = static_cast<double>(thresholds_.size() + 1) / steps;
      while (taken < tails.size() && !reached.assures(coverage)) {
        reached.cover(tails[taken++].second);
      }
      thresholds_.push_back(reached.assures(coverage) ? tails[taken - 1].first : 0);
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

  /// Beyond any probability, so that the prediction is in every interval.
  static constexpr double tail_of_prediction = 2;

  /// The share of the held-out rows that a threshold covers, as it is lowered.
  class Coverage {
  public:
    Coverage(const Dataset& data, std::span<const HeldOutPrediction> folds) : data_(data) {
      double squares = 0;
      for (const HeldOutPrediction& fold : folds) {
        for (const std::size_t row : fold.rows) {
          total_ += data.weight(row);
          squares += data.weight(row) * data.weight(row);
          if (!data.groups.empty()) groups_[data.groups[row]].weight += data.weight(row);
        }
      }
      rows_ = has_counts(data) ? total_ : total_ * total_ / squares;
      for (const auto& [key, group] : groups_) weight_squares_ += group.weight * group.weight;
    }

    void cover(std::size_t row) {
      const double weight = data_.weight(row);
      covered_ += weight;
      if (groups_.empty()) return;
      Group& group = groups_[data_.groups[row]];
      covered_squares_ += weight * (2 * group.covered + weight);
      products_ += weight * group.weight;
      group.covered += weight;
    }

    /// One saved model serves many rows, so it is not enough to be right on average. This allows
    /// for the luck of the held-out rows, or of their groups, 19 times in 20 (Vovk, 2012).
    [[nodiscard]] bool assures(double coverage) const {
      const double share = covered_ / total_;
      const auto groups = static_cast<double>(groups_.size());
      const double scatter =
          covered_squares_ - 2 * share * products_ + share * share * weight_squares_;
      const double between_groups =
          groups > 1 ? groups / (groups - 1) * scatter / (total_ * total_) : 0;
      const double variance = std::max(coverage * (1 - coverage) / rows_, between_groups);
      return share >= coverage + std::max(coverage / rows_, 1.645 * std::sqrt(variance));
    }

  private:
    struct Group {
      double weight = 0;
      double covered = 0;
    };

    const Dataset& data_;
    std::map<std::int64_t, Group> groups_;
    double total_ = 0, covered_ = 0, rows_ = 0;
    double weight_squares_ = 0, covered_squares_ = 0, products_ = 0;  ///< Summed over the groups.
  };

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
    return {rank, tail_of_prediction};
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

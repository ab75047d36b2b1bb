// Weighted metrics on the whole scale. All come from one tally, and tallies add up over folds.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "ordkit/interfaces.hpp"

namespace ordkit {

enum class Metric : std::uint8_t {
  mae,
  macro_mae,
  rmse,
  accuracy,
  within_1,
  severe,
  severe_under,
  severe_over,
  qwk,
  somers_d,
  cost,
  rps,
  log_loss,
};

/// In the order of `Metric`.
inline constexpr std::array<std::string_view, 13> metric_names{
    "mae",         "macro-mae", "rmse",     "accuracy", "within-1", "severe",  "severe-under",
    "severe-over", "qwk",       "somers-d", "cost",     "rps",      "log-loss"};

constexpr std::string_view name_of(Metric metric) {
  return metric_names[static_cast<std::size_t>(metric)];
}

constexpr bool higher_is_better(Metric metric) {
  return metric == Metric::accuracy || metric == Metric::within_1 || metric == Metric::qwk ||
         metric == Metric::somers_d;
}

constexpr bool needs_probabilities(Metric metric) {
  return metric == Metric::rps || metric == Metric::log_loss;
}

/// The mean squared error of the K - 1 cumulative probabilities.
inline double ranked_probability_score(std::span<const double> p, std::size_t truth) {
  double below = 0;
  double sum = 0;
  for (std::size_t k = 0; k + 1 < p.size(); ++k) {
    below += p[k];
    const double error = below - (truth <= k ? 1 : 0);
    sum += error * error;
  }
  return sum / static_cast<double>(p.size() - 1);
}

/// Floored, so that one impossible level does not make the mean infinite.
inline double log_loss(std::span<const double> p, std::size_t truth) {
  return -std::log(std::max(p[truth], std::numeric_limits<double>::epsilon()));
}

/// The weight of the rows that have one true rank and one predicted rank.
struct ConfusionCell {
  std::size_t truth = 0;
  std::size_t predicted = 0;
  double weight = 0;
};

/// Weighted sums over the rows that have probabilities.
struct Losses {
  static Losses of_row(std::span<const double> p, std::size_t truth) {
    return {ranked_probability_score(p, truth), ordkit::log_loss(p, truth), 1};
  }

  void add(const Losses& other, double times = 1) {
    rps += times * other.rps;
    log_loss += times * other.log_loss;
    weight += times * other.weight;
  }

  double rps = 0;
  double log_loss = 0;
  double weight = 0;
};

/// Works out a metric in time that grows with the cells in use, and not with the levels squared.
class Outcomes {
public:
  /// It borrows the cells, which are in the order of their true ranks.
  Outcomes(std::span<const ConfusionCell> cells, const Losses& losses)
      : cells_(cells), losses_(losses) {}

  [[nodiscard]] std::span<const ConfusionCell> cells() const { return cells_; }

  /// NaN where the metric is undefined, such as `rps` without probabilities.
  [[nodiscard]] double value(Metric metric, std::span<const double> level_values,
                             MatrixView costs) const {
    const auto distance = [&](Index y, Index k) {
      return std::abs(level_values[y] - level_values[k]);
    };
    switch (metric) {
      case Metric::mae: return mean(distance);
      case Metric::macro_mae: return macro_mean(distance);
      case Metric::rmse:
        return std::sqrt(mean([&](Index y, Index k) { return distance(y, k) * distance(y, k); }));
      case Metric::accuracy: return mean([](Index y, Index k) { return y == k; });
      case Metric::within_1: return mean([](Index y, Index k) { return y <= k + 1 && k <= y + 1; });
      case Metric::severe: return mean([](Index y, Index k) { return y > k + 1 || k > y + 1; });
      case Metric::severe_under: return mean([](Index y, Index k) { return y > k + 1; });
      case Metric::severe_over: return mean([](Index y, Index k) { return k > y + 1; });
      case Metric::qwk: return kappa();
      case Metric::somers_d: return somers_d(level_values.size());
      case Metric::cost: return mean(costs);
      case Metric::rps: return ratio(losses_.rps, losses_.weight);
      case Metric::log_loss: return ratio(losses_.log_loss, losses_.weight);
    }
    return undefined;
  }

private:
  using Index = std::size_t;
  using Cells = std::span<const ConfusionCell>;
  static constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

  static double ratio(double sum, double weight) { return weight > 0 ? sum / weight : undefined; }

  /// Calls `visit` with the cells of each true level in turn.
  template <class Visit>
  void each_level(const Visit& visit) const {
    for (Index first = 0, end = 0; first < cells_.size(); first = end) {
      while (end < cells_.size() && cells_[end].truth == cells_[first].truth) ++end;
      visit(cells_.subspan(first, end - first));
    }
  }

  template <class Loss>
  static double mean_over(Cells cells, const Loss& loss) {
    double sum = 0;
    double total = 0;
    for (const auto& [y, k, weight] : cells) {
      sum += weight * static_cast<double>(loss(y, k));
      total += weight;
    }
    return ratio(sum, total);
  }

  template <class Loss>
  [[nodiscard]] double mean(const Loss& loss) const {
    return mean_over(cells_, loss);
  }

  template <class Loss>
  [[nodiscard]] double macro_mean(const Loss& loss) const {
    double sum = 0;
    double present = 0;
    each_level([&](Cells level) {
      sum += mean_over(level, loss);
      ++present;
    });
    return ratio(sum, present);
  }

  /// By chance, E(y - k)^2 = E y^2 + E k^2 - 2 E y E k. With one true level, no prediction can
  /// agree with the truth more than by chance.
  [[nodiscard]] double kappa() const {
    if (cells_.empty() || cells_.front().truth == cells_.back().truth) return undefined;
    const double truth = mean([](Index y, Index) { return y; });
    const double predicted = mean([](Index, Index k) { return k; });
    const double squares = mean([](Index y, Index k) { return y * y + k * k; });
    const double observed = mean([](Index y, Index k) { return (y - k) * (y - k); });
    return 1 - ratio(observed, squares - 2 * truth * predicted);
  }

  /// Concordant less discordant pairs, over the pairs whose true levels differ.
  [[nodiscard]] double somers_d(Index levels) const {
    // The rows of lower true levels, by predicted rank, in a tree of running sums (Fenwick, 1994).
    std::vector<double> tree(levels + 1);
    const auto below = [&](Index k) {
      double sum = 0;
      for (; k > 0; k &= k - 1) sum += tree[k];
      return sum;
    };
    double lower_total = 0;
    double surplus = 0;
    double pairs = 0;
    each_level([&](Cells level) {
      for (const auto& [y, k, weight] : level) {
        surplus += weight * (below(k) - (lower_total - below(k + 1)));
        pairs += weight * lower_total;
      }
      for (const auto& [y, k, weight] : level) {
        for (Index at = k + 1; at <= levels; at += at & (0 - at)) tree[at] += weight;
        lower_total += weight;
      }
    });
    return ratio(surplus, pairs);
  }

  Cells cells_;
  Losses losses_;
};

class Tally {
public:
  explicit Tally(std::size_t levels) : confusion_(levels, levels) {}

  /// Scores a prediction of every row of `truth`.
  Tally(const Dataset& truth, const Prediction& prediction) : Tally(truth.levels()) {
    const bool has_probabilities = prediction.probabilities.rows() > 0;
    for (std::size_t i = 0; i < truth.rows(); ++i) {
      add(truth.ranks[i], prediction.ranks[i], truth.weight(i));
      if (!has_probabilities) continue;
      losses_.add(Losses::of_row(prediction.probabilities.row(i), truth.rank(i)), truth.weight(i));
    }
  }

  void add(Rank truth, Rank predicted, double weight) {
    confusion_(static_cast<std::size_t>(truth), static_cast<std::size_t>(predicted)) += weight;
  }

  Tally& operator+=(const Tally& other) {
    const auto cells = confusion_.cells();
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] += other.confusion_.cells()[i];
    losses_.add(other.losses_);
    return *this;
  }

  /// The weight of rows, true rank by predicted rank.
  [[nodiscard]] const Matrix& confusion() const { return confusion_; }
  /// Those of its cells that have rows.
  [[nodiscard]] std::vector<ConfusionCell> cells() const {
    std::vector<ConfusionCell> used;
    for (std::size_t y = 0; y < confusion_.rows(); ++y) {
      for (std::size_t k = 0; k < confusion_.columns(); ++k) {
        if (confusion_(y, k) > 0) used.push_back({y, k, confusion_(y, k)});
      }
    }
    return used;
  }
  [[nodiscard]] const Losses& losses() const { return losses_; }

  /// See `Outcomes::value`.
  [[nodiscard]] double value(Metric metric, std::span<const double> level_values,
                             MatrixView costs) const {
    return Outcomes(cells(), losses_).value(metric, level_values, costs);
  }

private:
  Matrix confusion_;
  Losses losses_;
};

}  // namespace ordkit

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

class Tally {
public:
  explicit Tally(std::size_t levels) : confusion_(levels, levels) {}

  /// Scores a prediction of every row of `truth`.
  Tally(const Dataset& truth, const Prediction& prediction) : Tally(truth.levels()) {
    const bool has_probabilities = prediction.probabilities.rows() > 0;
    for (std::size_t i = 0; i < truth.rows(); ++i) {
      add(truth.ranks[i], prediction.ranks[i], truth.weight(i));
      if (!has_probabilities) continue;
      const auto p = prediction.probabilities.row(i);
      add_losses(ranked_probability_score(p, truth.rank(i)), log_loss(p, truth.rank(i)),
                 truth.weight(i));
    }
  }

  void add(Rank truth, Rank predicted, double weight) {
    confusion_(static_cast<std::size_t>(truth), static_cast<std::size_t>(predicted)) += weight;
  }

  /// The losses of one row's probabilities.
  void add_losses(double rps, double log_loss, double weight) {
    rps_ += weight * rps;
    log_loss_ += weight * log_loss;
    probability_weight_ += weight;
  }

  Tally& operator+=(const Tally& other) {
    const auto cells = confusion_.cells();
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] += other.confusion_.cells()[i];
    rps_ += other.rps_;
    log_loss_ += other.log_loss_;
    probability_weight_ += other.probability_weight_;
    return *this;
  }

  /// The weight of rows, true rank by predicted rank.
  [[nodiscard]] const Matrix& confusion() const { return confusion_; }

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
      case Metric::somers_d: return somers_d();
      case Metric::cost: return mean(costs);
      case Metric::rps: return ratio(rps_, probability_weight_);
      case Metric::log_loss: return ratio(log_loss_, probability_weight_);
    }
    return undefined;
  }

private:
  using Index = std::size_t;
  static constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

  static double ratio(double sum, double weight) { return weight > 0 ? sum / weight : undefined; }

  [[nodiscard]] Index levels() const { return confusion_.rows(); }

  template <class Loss>
  [[nodiscard]] double level_sum(Index y, const Loss& loss) const {
    double sum = 0;
    for (Index k = 0; k < levels(); ++k) sum += confusion_(y, k) * static_cast<double>(loss(y, k));
    return sum;
  }

  [[nodiscard]] double level_weight(Index y) const {
    return level_sum(y, [](Index, Index) { return 1; });
  }

  template <class Loss>
  [[nodiscard]] double mean(const Loss& loss) const {
    double sum = 0;
    double weight = 0;
    for (Index y = 0; y < levels(); ++y) {
      sum += level_sum(y, loss);
      weight += level_weight(y);
    }
    return ratio(sum, weight);
  }

  template <class Loss>
  [[nodiscard]] double macro_mean(const Loss& loss) const {
    double sum = 0;
    double present = 0;
    for (Index y = 0; y < levels(); ++y) {
      if (const double weight = level_weight(y); weight > 0) {
        sum += level_sum(y, loss) / weight;
        ++present;
      }
    }
    return ratio(sum, present);
  }

  /// By chance, E(y - k)^2 = E y^2 + E k^2 - 2 E y E k. With one true level, no prediction can
  /// agree with the truth more than by chance.
  [[nodiscard]] double kappa() const {
    Index true_levels = 0;
    for (Index y = 0; y < levels(); ++y) true_levels += level_weight(y) > 0 ? 1 : 0;
    if (true_levels < 2) return undefined;
    const double truth = mean([](Index y, Index) { return y; });
    const double predicted = mean([](Index, Index k) { return k; });
    const double squares = mean([](Index y, Index k) { return y * y + k * k; });
    const double observed = mean([](Index y, Index k) { return (y - k) * (y - k); });
    return 1 - ratio(observed, squares - 2 * truth * predicted);
  }

  /// Concordant less discordant pairs, over the pairs whose true levels differ.
  [[nodiscard]] double somers_d() const {
    std::vector<double> lower(levels());  // Rows of lower true levels, by predicted rank.
    double lower_total = 0;
    double surplus = 0;
    double pairs = 0;
    for (Index y = 0; y < levels(); ++y) {
      double below = 0;
      for (Index k = 0; k < levels(); ++k) {
        surplus += confusion_(y, k) * (below - (lower_total - below - lower[k]));
        below += lower[k];
        lower[k] += confusion_(y, k);
      }
      pairs += level_weight(y) * lower_total;
      lower_total += level_weight(y);
    }
    return ratio(surplus, pairs);
  }

  Matrix confusion_;
  double rps_ = 0;
  double log_loss_ = 0;
  double probability_weight_ = 0;
};

}  // namespace ordkit

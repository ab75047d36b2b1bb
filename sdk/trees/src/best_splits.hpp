// The best threshold of each drawn feature (Breiman, 2001). Nothing is sorted: a large node fills a
// histogram, and a small one tries the values of a vector of its rows at once. A feature with
// missing values is tried twice, with those below all its values and above them.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "histogram.hpp"
#include "split.hpp"

namespace ordkit::trees {

/// Sends samples to their side, and meanwhile finds the nearest bin on each.
class BinDivider {
public:
  BinDivider(const BinnedColumn& column, std::uint32_t last_bin)
      : column_(column), bins_(column.bins.data()), last_bin_(last_bin) {}

  bool goes_left(const Sample& sample) {
    // Unsigned, so that a bin on the left wraps around to a large distance.
    const std::uint32_t beyond = bins_[sample.row] - last_bin_ - 1;
    nearest_right_ = std::min(nearest_right_, beyond);
    nearest_left_ = std::max(nearest_left_, beyond);
    return beyond >= max_bins;
  }

  [[nodiscard]] float threshold() const {
    return column_.threshold(last_bin_ + 1 + nearest_left_, last_bin_ + 1 + nearest_right_);
  }

private:
  const BinnedColumn& column_;
  const std::uint16_t* bins_;
  std::uint32_t last_bin_;
  std::uint32_t nearest_left_ = 0;
  std::uint32_t nearest_right_ = max_bins;
};

template <bool Cumulative>
class BestSplits {
public:
  BestSplits(const TrainingSet& set, const ForestOptions& options)
      : histogram_(static_cast<float>(options.min_leaf)),
        set_(set),
        min_leaf_(static_cast<float>(options.min_leaf)),
        draw_(set.columns, options.features) {}

  FeatureDraw& draw() { return draw_; }

  Choice find(std::span<const Sample> samples, Random& random) {
    bool is_started = false;
    Leaders leaders;
    const auto score = [&](std::uint32_t feature, bool missing_goes_right) {
      const auto take = [&](Floats gains, simd::Ints last_bins) {
        leaders.offer(gains, 2 * feature + (missing_goes_right ? 1 : 0), last_bins);
      };
      const BinnedColumn& column = (missing_goes_right ? set_.missing_last : set_.binned)[feature];
      if (is_small(samples.size(), column)) {
        score_rows(column, samples, take);
      } else {
        if (!std::exchange(is_started, true)) histogram_.start_node(samples);
        histogram_.score(column, take);
      }
    };
    draw_.each(random, [&](std::uint32_t feature) {
      score(feature, false);
      if (meets_missing(samples, feature)) score(feature, true);
      return leaders.has_any();
    });
    Choice choice = leaders.best();
    choice.meets_missing = choice.gain >= 0 && meets_missing(samples, choice.feature);
    return choice;
  }

  [[nodiscard]] BinDivider divider(const Choice& choice) const {
    return {(choice.missing_goes_right ? set_.missing_last : set_.binned)[choice.feature],
            choice.last_bin};
  }

private:
  static constexpr std::size_t most_small_rows = 64;

  [[nodiscard]] bool meets_missing(std::span<const Sample> samples, std::uint32_t feature) const {
    const auto is_missing = [&](const Sample& sample) {
      return set_.binned[feature].bins[sample.row] == 0;
    };
    return !set_.missing_last[feature].bins.empty() && std::ranges::any_of(samples, is_missing);
  }

  /// Trying rows takes their number squared, and a histogram a few steps for each bin.
  static bool is_small(std::size_t rows, const BinnedColumn& column) {
    return rows <= simd::lanes ||
           rows * rows <= column.lowest.size() * (most_small_rows * most_small_rows / max_bins);
  }

  /// The best split that each lane has seen.
  class Leaders {
  public:
    /// `order` is twice the feature, plus 1 if its missing values come last.
    void offer(Floats gains, std::uint32_t order, simd::Ints last_bins) {
      const auto wins = gains > gains_;
      gains_ = wins ? gains : gains_;
      splits_ = wins ? last_bins + static_cast<std::int32_t>(order * max_bins) : splits_;
    }

    [[nodiscard]] bool has_any() const { return simd::lanes_at_most(Floats{}, gains_) != 0; }

    [[nodiscard]] Choice best() const {
      const float gain = simd::largest(gains_);
      const auto split = static_cast<std::uint32_t>(
          splits_[std::countr_zero(simd::lanes_at_most(simd::all(gain), gains_))]);
      return {.gain = gain,
              .feature = split / std::uint32_t{2 * max_bins},
              .last_bin = split % std::uint32_t{max_bins},
              .missing_goes_right = split / max_bins % 2 == 1};
    }

  private:
    Floats gains_ = simd::all(not_allowed);
    simd::Ints splits_{};
  };

  template <class Take>
  void score_rows(const BinnedColumn& column, std::span<const Sample> samples, const Take& take) {
    for (std::size_t i = 0; i < samples.size(); ++i) bins_[i] = column.bins[samples[i].row];
    // Lanes past the last row hold bins from earlier nodes, which are as good a split as any.
    for (std::size_t first = 0; first < samples.size(); first += simd::lanes) {
      const simd::Ints last_bins = simd::load(&bins_[first]);
      take(score_splits<Cumulative>(samples, min_leaf_,
                                    [&](std::size_t i) { return bins_[i] <= last_bins; }),
           last_bins);
    }
  }

  Histogram<Cumulative> histogram_;
  alignas(Floats) std::array<std::int32_t, most_small_rows> bins_{};
  const TrainingSet& set_;
  float min_leaf_;
  FeatureDraw draw_;
};

}  // namespace ordkit::trees

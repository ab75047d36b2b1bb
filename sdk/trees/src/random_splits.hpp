// Extremely randomised splits (Geurts, Ernst and Wehenkel, 2006): each drawn feature gets one
// threshold, uniform over its range in the node, and the best of these wins. Missing values are
// tried on both sides of it, or else parted from all the rest.
//
// A vector holds one row's features, so a pass over the node scores all of them at once.
#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "gains.hpp"
#include "split.hpp"

namespace ordkit::trees {

struct ValueDivider {
  const float* cells;
  std::size_t step;
  float cut;
  bool missing_goes_left;

  [[nodiscard]] bool goes_left(const Sample& sample) const {
    const float value = cells[sample.row * step];
    return missing_goes_left ? !(value > cut) : value <= cut;
  }
  [[nodiscard]] float threshold() const { return cut; }
};

template <bool Cumulative>
class RandomSplits {
public:
  RandomSplits(const TrainingSet& set, const ForestOptions& options)
      : set_(set),
        min_leaf_(static_cast<float>(options.min_leaf)),
        draw_(set.columns, options.features),
        lows_(set.row_step),
        highs_(set.row_step),
        thresholds_(set.row_step),
        gains_(set.row_step),
        missing_(set.row_step),
        goes_left_(set.row_step),
        drawn_(set.columns + 1) {}

  FeatureDraw& draw() { return draw_; }

  Choice find(std::span<const Sample> samples, Random& random) {
    for (std::size_t j = 0; j < set_.row_step; j += simd::lanes) measure_ranges(samples, j);
    std::size_t count = 0;
    draw_.each(random, [&](std::uint32_t j) {
      const float threshold =
          lows_[j] + static_cast<float>(random.next() >> 40U) * 0x1p-24F * (highs_[j] - lows_[j]);
      thresholds_[j] = threshold < highs_[j] ? threshold : lows_[j];
      const bool can_part = missing_[j] != 0 && lows_[j] <= highs_[j];
      if (can_part && (lows_[j] == highs_[j] || random.below(4) == 0)) thresholds_[j] = highest;
      const bool varies = lows_[j] < highs_[j] || can_part;
      drawn_[count] = j;
      count += varies ? 1 : 0;
      return varies;
    });
    for (std::size_t j = 0; j < set_.row_step; j += simd::lanes) score(samples, j);
    Choice best;
    for (const std::uint32_t j : std::span(drawn_).first(count)) {
      best.feature = gains_[j] > best.gain ? j : best.feature;
      best.gain = std::max(best.gain, gains_[j]);
    }
    best.meets_missing = best.gain >= 0 && missing_[best.feature] != 0;
    best.missing_goes_right = !best.meets_missing || goes_left_[best.feature] == 0;
    return best;
  }

  [[nodiscard]] ValueDivider divider(const Choice& choice) const {
    return {.cells = set_.rows.data() + choice.feature,
            .step = set_.row_step,
            .cut = thresholds_[choice.feature],
            .missing_goes_left = !choice.missing_goes_right};
  }

private:
  static constexpr float highest = std::numeric_limits<float>::max();

  [[nodiscard]] Floats features(const Sample& sample, std::size_t first) const {
    return simd::load(set_.rows.data() + sample.row * set_.row_step + first);
  }

  void measure_ranges(std::span<const Sample> samples, std::size_t first) {
    Floats low = simd::all(highest);
    Floats high = -low;
    Floats poison{};  // Any NaN spreads to it, whereas `min` and `max` pass over their first.
    for (const Sample& sample : samples) {
      const Floats values = features(sample, first);
      low = simd::min(values, low);
      high = simd::max(values, high);
      poison += values;
    }
    simd::store(&lows_[first], low);
    simd::store(&highs_[first], high);
    simd::store(&missing_[first], poison <= highest ? Floats{} : simd::all(1));
  }

  void score(std::span<const Sample> samples, std::size_t first) {
    const Floats thresholds = simd::load(&thresholds_[first]);
    Floats gains = score_splits<Cumulative>(samples, min_leaf_, [&](std::size_t i) {
      return features(samples[i], first) <= thresholds;
    });
    if (simd::lanes_at_most(simd::all(1), simd::load(&missing_[first])) != 0) {
      const Floats if_left = score_splits<Cumulative>(samples, min_leaf_, [&](std::size_t i) {
        return ~(features(samples[i], first) > thresholds);
      });
      simd::store(&goes_left_[first], if_left > gains ? simd::all(1) : Floats{});
      gains = simd::max(if_left, gains);
    }
    simd::store(&gains_[first], gains);
  }

  const TrainingSet& set_;
  float min_leaf_;
  FeatureDraw draw_;
  simd::Buffer lows_, highs_, thresholds_, gains_;
  /// 1 for a feature with missing values in the node, and 1 if they do better on the left.
  simd::Buffer missing_, goes_left_;
  std::vector<std::uint32_t> drawn_;
};

}  // namespace ordkit::trees

// Extremely randomised splits (Geurts, Ernst and Wehenkel, 2006): each drawn feature gets one
// threshold, uniform over its range in the node, and the best of these wins.
//
// A vector holds one row's features, so a pass over the node scores all of them at once.
#pragma once

#include <span>

#include "ordkit/trees/gains.hpp"
#include "ordkit/trees/split.hpp"

namespace ordkit::trees {

struct ValueDivider {
  const float* cells;
  std::size_t step;
  float cut;

  [[nodiscard]] bool goes_left(const Sample& sample) const {
    return cells[sample.row * step] <= cut;
  }
  [[nodiscard]] float threshold() const { return cut; }
};

template <bool Cumulative>
class RandomSplits {
public:
  RandomSplits(const TrainingSet& set, const ForestOptions& options)
      : set_(set),
        min_leaf_(static_cast<float>(options.min_leaf)),
        draw_(set.columns, options),
        lows_(set.row_step),
        highs_(set.row_step),
        thresholds_(set.row_step),
        gains_(set.row_step),
        drawn_(set.columns + 1) {}

  Choice find(std::span<const Sample> samples, Random& random) {
    for (std::size_t j = 0; j < set_.row_step; j += simd::lanes) measure_ranges(samples, j);
    std::size_t count = 0;
    draw_.each(random, [&](std::uint32_t j) {
      const float threshold =
          lows_[j] + static_cast<float>(random.next() >> 40U) * 0x1p-24F * (highs_[j] - lows_[j]);
      thresholds_[j] = threshold < highs_[j] ? threshold : lows_[j];
      drawn_[count] = j;
      count += lows_[j] < highs_[j] ? 1 : 0;
      return lows_[j] < highs_[j];
    });
    for (std::size_t j = 0; j < set_.row_step; j += simd::lanes) {
      simd::store(&gains_[j], gains(samples, j));
    }
    Choice best;
    for (const std::uint32_t j : std::span(drawn_).first(count)) {
      best.feature = gains_[j] > best.gain ? j : best.feature;
      best.gain = std::max(best.gain, gains_[j]);
    }
    return best;
  }

  [[nodiscard]] ValueDivider divider(const Choice& choice) const {
    return {.cells = set_.rows.data() + choice.feature,
            .step = set_.row_step,
            .cut = thresholds_[choice.feature]};
  }

private:
  [[nodiscard]] Floats features(const Sample& sample, std::size_t first) const {
    return simd::load(set_.rows.data() + sample.row * set_.row_step + first);
  }

  void measure_ranges(std::span<const Sample> samples, std::size_t first) {
    Floats low = features(samples[0], first);
    Floats high = low;
    for (const Sample& sample : samples.subspan(1)) {
      low = simd::min(low, features(sample, first));
      high = simd::max(high, features(sample, first));
    }
    simd::store(&lows_[first], low);
    simd::store(&highs_[first], high);
  }

  [[nodiscard]] Floats gains(std::span<const Sample> samples, std::size_t first) const {
    const auto goes_left = [&, thresholds = simd::load(&thresholds_[first])](std::size_t i) {
      return features(samples[i], first) <= thresholds;
    };
    return score_splits<Cumulative>(samples, min_leaf_, goes_left);
  }

  const TrainingSet& set_;
  float min_leaf_;
  FeatureDraw draw_;
  simd::Buffer lows_, highs_, thresholds_, gains_;
  std::vector<std::uint32_t> drawn_;
};

}  // namespace ordkit::trees

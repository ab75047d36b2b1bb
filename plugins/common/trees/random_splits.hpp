// Extremely randomised splits (Geurts, Ernst and Wehenkel, 2006): each drawn feature gets one
// threshold, uniform over its range in the node, and the best of these wins.
//
// A vector holds one row's features, so a pass over the node scores all of them at once.
#pragma once

#include <span>

#include "common/trees/split.hpp"
#include "common/trees/training_set.hpp"

namespace ordkit::trees {

class RandomSplits {
public:
  RandomSplits(const TrainingSet& set, const Target& target, const ForestOptions& options)
      : set_(set),
        cumulative_(target.cumulative()),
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
      simd::store(&gains_[j], cumulative_ ? gains<true>(samples, j) : gains<false>(samples, j));
    }
    Choice best;
    for (const std::uint32_t j : std::span(drawn_).first(count)) {
      best.feature = gains_[j] > best.gain ? j : best.feature;
      best.gain = std::max(best.gain, gains_[j]);
    }
    if (best.gain >= 0) best.threshold = thresholds_[best.feature];
    return best;
  }

  [[nodiscard]] auto goes_left(const Choice& choice) const {
    return [cells = set_.rows.data() + choice.feature, step = set_.row_step,
            threshold = choice.threshold](const Sample& sample) {
      return cells[sample.row * step] <= threshold;
    };
  }

private:
  using Floats = simd::Floats;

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

  /// For a target with sum T in the node and L on the left, the gain is proportional to
  /// (L - T W_left / W)^2 / (W_left W_right). Cumulative targets add up over the levels: as samples
  /// come in order of rank, the running weights are those sums wherever the rank steps up.
  template <bool Cumulative>
  [[nodiscard]] Floats gains(std::span<const Sample> samples, std::size_t first) const {
    const Floats threshold = simd::load(&thresholds_[first]);
    Floats left_weight{};
    Floats left_rows{};
    // NOLINTBEGIN(misc-const-correctness): each kind of target changes only its own sums
    Floats left{};
    Floats left_squared{};
    Floats left_by_total{};
    std::uint32_t rank = samples[0].rank;
    // NOLINTEND(misc-const-correctness)
    float weight = 0;
    float total = 0;
    for (const Sample& sample : samples) {
      const Floats is_left = features(sample, first) <= threshold ? simd::all(1) : Floats{};
      if constexpr (Cumulative) {
        const auto steps = static_cast<float>(sample.rank - std::exchange(rank, sample.rank));
        left_squared += steps * left_weight * left_weight;
        left_by_total += steps * weight * left_weight;
        total += steps * weight * weight;
      } else {
        const float part = sample.weight * (sample.value - samples[0].value);
        left += part * is_left;
        total += part;
      }
      left_weight += sample.weight * is_left;
      left_rows += is_left;
      weight += sample.weight;
    }
    const Floats share = left_weight * (1 / weight);
    const Floats excess = left - share * total;
    const Floats squares =
        Cumulative ? simd::abs(left_squared - 2 * share * left_by_total + share * share * total)
                   : excess * excess;
    const Floats gain =
        squares / simd::max(left_weight * (weight - left_weight), simd::all(least_weight));
    const Floats smaller_side =
        simd::min(left_rows, static_cast<float>(samples.size()) - left_rows);
    return smaller_side >= min_leaf_ ? gain : simd::all(-1);
  }

  const TrainingSet& set_;
  bool cumulative_;
  float min_leaf_;
  FeatureDraw draw_;
  simd::Buffer lows_, highs_, thresholds_, gains_;
  std::vector<std::uint32_t> drawn_;
};

}  // namespace ordkit::trees

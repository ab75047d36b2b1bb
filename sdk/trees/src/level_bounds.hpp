// What monotone features above a node of a forest allow its P(y > k) to be.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "ordkit/trees/training_set.hpp"

namespace ordkit::trees {

/// Neither the bounds nor anything held within them rises with k.
struct LevelBounds {
  explicit LevelBounds(std::size_t levels) : low(levels - 1, 0), high(levels - 1, 1) {}

  /// P(y > k) among the samples.
  [[nodiscard]] std::vector<float> exceedance(std::span<const Sample> samples) const {
    const std::vector<double> sums = weights_up_to(samples);
    return held([&](std::size_t k) { return 1 - sums[k] / sums.back(); });
  }

  /// The ceiling for one side of a split and the floor for the other that cost the least squared
  /// error, if the leaves below are pure: it is pulled up by the rows above k on the lower side,
  /// and down by those up to k on the upper.
  [[nodiscard]] std::vector<float> divide(std::span<const Sample> lower,
                                          std::span<const Sample> upper) const {
    const std::vector<double> of_lower = weights_up_to(lower);
    const std::vector<double> of_upper = weights_up_to(upper);
    return held([&](std::size_t k) {
      const double pull_up = of_lower.back() - of_lower[k];
      return pull_up + of_upper[k] > 0 ? pull_up / (pull_up + of_upper[k]) : 0.5;
    });
  }

  std::vector<float> low, high;

private:
  [[nodiscard]] std::vector<double> weights_up_to(std::span<const Sample> samples) const {
    std::vector<double> sums(low.size() + 1);
    for (const Sample& sample : samples) sums[sample.rank] += sample.weight;
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    return sums;
  }

  /// On a grid, so that a leaf's shares are exact differences, and rounding breaks no bound.
  template <class Value>
  [[nodiscard]] std::vector<float> held(const Value& value) const {
    std::vector<float> values;
    for (std::size_t k = 0; k < low.size(); ++k) {
      values.push_back(
          std::clamp(static_cast<float>(std::round(value(k) * 0x1p20) * 0x1p-20), low[k], high[k]));
    }
    return values;
  }
};

}  // namespace ordkit::trees

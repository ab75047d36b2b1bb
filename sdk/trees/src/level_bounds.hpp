// What monotone features above a node of a forest allow its P(y > k) to be.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "ordkit/trees/training_set.hpp"

namespace ordkit::trees {

struct LevelBounds {
  explicit LevelBounds(std::size_t levels) : low(levels - 1, 0), high(levels - 1, 1) {}

  /// P(y > k) among the samples, held within the bounds. Like them, it never rises with k.
  [[nodiscard]] std::vector<float> exceedance(std::span<const Sample> samples) const {
    std::vector<float> above(low.size());
    float total = 0;
    for (const Sample& sample : samples) {
      total += sample.weight;
      if (sample.rank > 0) above[sample.rank - 1] += sample.weight;
    }
    float sum = 0;
    for (std::size_t k = above.size(); k-- > 0;) {
      sum += above[k];
      // On a grid, so that the shares are exact differences, and rounding breaks no bound.
      above[k] = std::clamp(std::round(sum / total * 0x1p20F) * 0x1p-20F, low[k], high[k]);
    }
    return above;
  }

  std::vector<float> low, high;
};

}  // namespace ordkit::trees

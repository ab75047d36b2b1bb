// What the two kinds of split search share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "ordkit/sdk/random.hpp"
#include "ordkit/trees/gains.hpp"
#include "ordkit/trees/options.hpp"

namespace ordkit::trees {

struct Choice {
  float gain = not_allowed;
  std::uint32_t feature = 0;
  std::uint32_t last_bin = 0;  ///< On the left, where columns are binned.
  bool missing_goes_right = false;
  bool meets_missing = false;  ///< Whether the node has a row for which that matters.
};

class FeatureDraw {
public:
  FeatureDraw(std::size_t columns, const ForestOptions& options)
      : order_(columns),
        wanted_(std::max<std::size_t>(
            1, static_cast<std::size_t>(options.features * static_cast<double>(columns) + 1e-9))) {
    std::iota(order_.begin(), order_.end(), 0U);
  }

  /// Offers random features to `varies`: the wanted number, and more until one does vary.
  template <class Try>
  void each(Random& random, const Try& varies) {
    bool found = false;
    for (std::size_t drawn = 0; drawn < order_.size() && (drawn < wanted_ || !found); ++drawn) {
      std::swap(order_[drawn], order_[drawn + random.below(order_.size() - drawn)]);
      found |= varies(order_[drawn]);
    }
  }

private:
  std::vector<std::uint32_t> order_;
  std::size_t wanted_;
};

}  // namespace ordkit::trees

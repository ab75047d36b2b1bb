// The random features that a split may choose from.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "ordkit/sdk/random.hpp"

namespace ordkit::trees {

class FeatureDraw {
public:
  FeatureDraw(std::size_t columns, double share)
      : order_(columns),
        allowed_(columns),
        wanted_(std::max<std::size_t>(
            1, static_cast<std::size_t>(share * static_cast<double>(columns) + 1e-9))) {
    std::iota(order_.begin(), order_.end(), 0U);
  }

  /// Offers random features to `varies`: the wanted number, and more until one does vary.
  template <class Try>
  void each(Random& random, const Try& varies) {
    bool found = false;
    for (std::size_t drawn = 0; drawn < allowed_ && (drawn < wanted_ || !found); ++drawn) {
      std::swap(order_[drawn], order_[drawn + random.below(allowed_ - drawn)]);
      found |= varies(order_[drawn]);
    }
  }

  /// Until `allow_all`.
  void bar(std::uint32_t feature) {
    std::swap(*std::ranges::find(order_, feature), order_[--allowed_]);
  }
  void allow_all() { allowed_ = order_.size(); }

private:
  std::vector<std::uint32_t> order_;
  std::size_t allowed_;
  std::size_t wanted_;
};

}  // namespace ordkit::trees

// What the two kinds of split search share.
#pragma once

#include <cstdint>

#include "feature_draw.hpp"
#include "gains.hpp"
#include "ordkit/trees/options.hpp"

namespace ordkit::trees {

struct Choice {
  float gain = not_allowed;
  std::uint32_t feature = 0;
  std::uint32_t last_bin = 0;  ///< On the left, where columns are binned.
  bool missing_goes_right = false;
  bool meets_missing = false;  ///< Whether the node has a row for which that matters.
};

}  // namespace ordkit::trees

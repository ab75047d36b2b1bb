// The members that `auto` fits unless it is given others. They depend on the table's shape alone.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "ordkit/dataset.hpp"

namespace ordkit::mixing {

/// The slowest to fit come first, so that the threads finish together.
inline std::vector<std::string> default_members(const Dataset& data) {
  // Leaves grow with the table, which bounds a forest's size.
  const std::size_t min_leaf = 1 + data.rows() / 20'000;
  return {"ordinal-boost", "corn", concat("cumulative-forest(trees=100,min_leaf=", min_leaf, ")"),
          "ordered-logit(l2=0.1)"};
}

/// See `Errors::select`.
inline double head_start(const Dataset& /*data*/) { return 0; }

}  // namespace ordkit::mixing

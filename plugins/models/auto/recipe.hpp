// The members that `auto` fits unless it is given others. They depend on the table's shape alone.
#pragma once

#include <string>
#include <vector>

#include "ordkit/dataset.hpp"

namespace ordkit::mixing {

/// Beyond this many rows, a fifth more of them is not worth another fit.
inline constexpr std::size_t many_rows = 100'000;

/// The slowest to fit come first, so that the threads finish together.
inline std::vector<std::string> default_members(const Dataset& data) {
  const bool is_long = data.rows() > many_rows;
  const int bins = data.columns() > 200 ? 0 : 8;
  std::vector<std::string> members{
      is_long ? "ordinal-boost(rounds=200,learning_rate=0.3,depth=6)" : "ordinal-boost",
      // Networks with and without ramps, smooth and sharp: their errors differ, so they mix well.
      concat("corn(bins=", bins, ")"),
      concat("coral(activation=silu,learning_rate=0.005,weight_decay=0.1,bins=", bins, ")"),
      "coral(activation=silu,learning_rate=0.01,weight_decay=0.1,bins=0)", "or-cnn(bins=0)",
      // Leaves grow with the table, which bounds the forest's size.
      concat("cumulative-forest(trees=", is_long ? 40 : 100, ",min_leaf=", 1 + data.rows() / 20'000,
             ")")};
  // Newton's method takes time in proportion to the square of the columns.
  if (data.columns() <= 1'000) members.emplace_back("ordered-logit(l2=0.1)");
  return members;
}

}  // namespace ordkit::mixing

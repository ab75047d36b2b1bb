// The members that `auto` fits unless it is given others. They depend on the table's shape alone.
#pragma once

#include <string>
#include <vector>

#include "ordkit/dataset.hpp"

namespace ordkit::mixing {

/// The slowest to fit come first, so that the threads finish together.
inline std::vector<std::string> default_members(const Dataset& data) {
  const bool is_long = data.rows() > 100'000;
  // On few rows no one form is reliably best, and more of them cost little.
  const bool is_short = data.rows() <= 2'000;
  std::vector<std::string> members;
  if (!data.has_directions()) {
    // Fine ramps need many rows, and cost much for each column.
    const bool affords_detail = data.rows() >= 15'000 && data.columns() <= 20;
    const bool affords_ramps = data.columns() <= 200;
    const std::string narrow = "hidden=[64,32],learning_rate=0.006,dropout=0.05";
    const std::string smooth = "activation=silu,learning_rate=0.012,weight_decay=0.1,dropout=0.04";
    // Networks with and without ramps, smooth and sharp: their errors differ, so they mix well.
    members = {affords_detail ? "corn(dropout=0.03,weight_decay=0.1,bins=24)"
                              : concat("corn(", narrow, ",bins=", affords_ramps ? 8 : 0, ")"),
               concat("coral(hidden=[64,64],", smooth, ",bins=0)"),
               is_short ? concat("corn(hidden=[64,64],", smooth, ",bins=0)")
                        : concat("or-cnn(", narrow, ",bins=0)")};
    if (is_short && affords_ramps) {
      members.push_back(concat("coral(hidden=[64],", smooth, ",bins=16)"));
    }
  }
  const std::string pace = is_long ? ",rounds=200,learning_rate=0.3,depth=6" : "";
  members.push_back(concat("ordinal-boost(leaves=vector,l2=10", pace, ")"));
  members.push_back(concat("ordinal-boost(rows=0.6,bins=64", pace, ")"));
  // Leaves grow with the table, which bounds the forest's size.
  members.push_back(concat("cumulative-forest(trees=", is_long ? 40 : 100,
                           ",min_leaf=", 1 + data.rows() / 10'000, ")"));
  if (is_short) {
    members.emplace_back("cumulative-forest(trees=100,features=1,min_leaf=2)");
    members.emplace_back("ordinal-boost(depth=2,rows=0.6)");
  }
  // Newton's method takes time in proportion to the square of the columns.
  if (data.columns() <= 1'000) members.emplace_back("ordered-logit(l2=0.1)");
  return members;
}

}  // namespace ordkit::mixing

// Walks many rows down one tree, or one row down many.
#pragma once

#include <array>
#include <utility>

#include "ordkit/trees/tree.hpp"

namespace ordkit::trees {

/// Walker i starts at `root(i)`, and goes from a node to `next(i, node)`. They step in turn, with
/// no branch, so that their cache misses overlap. Those that have arrived are weeded out.
template <class Root, class Next>
// NOLINTNEXTLINE(readability-non-const-parameter): it is written at a dependent index
void walk_together(std::size_t count, const Root& root, const Next& next, std::uint32_t* leaves) {
  constexpr std::size_t group = 256;
  struct Walker {
    Link at;
    std::uint32_t index;
  };
  std::array<Walker, group> walkers;  // NOLINT(*-member-init): filled for each group
  for (std::size_t first = 0; first < count; first += group) {
    std::size_t moving = std::min(group, count - first);
    Link any = 0;
    for (std::uint32_t i = 0; i < moving; ++i) any |= (walkers[i] = {root(first + i), i}).at;
    while (moving > 0) {
      while (any >= 0) {
        for (auto& [at, index] : std::span(walkers).first(moving)) {
          any |= at = next(first + index, at);
        }
      }
      for (const Walker walker : std::span(walkers).first(std::exchange(moving, 0))) {
        leaves[first + walker.index] = ~static_cast<std::uint32_t>(walker.at);
        walkers[moving] = walker;
        moving += walker.at >= 0 ? 1 : 0;
      }
      any = 0;
    }
  }
}

/// With fewer rows than this, it is quicker to take them one by one through all the trees.
inline constexpr std::size_t few_rows = 16;

/// One row's leaf in `tree_at(t)`, for each t below `count`.
template <class TreeAt>
void find_row_leaves(std::size_t count, const TreeAt& tree_at, const float* row,
                     std::uint32_t* leaves) {
  walk_together(
      count, [&](std::size_t t) { return tree_at(t).root; },
      [&](std::size_t t, Link at) {
        const Node& node = tree_at(t).nodes.data()[at];
        return node.children[node.side(row[node.feature])];
      },
      leaves);
}

}  // namespace ordkit::trees

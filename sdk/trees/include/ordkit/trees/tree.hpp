// One grown tree. Every leaf is a distribution over the levels, whatever the forest makes of it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/matrix.hpp"
#include "ordkit/state.hpp"

namespace ordkit::trees {

/// A node's index if it is not negative. Otherwise ~link is a leaf: below the number of levels, the
/// one level of a pure leaf, which most are; from there on, a mixed leaf.
using Link = std::int32_t;

struct Node {
  float threshold;  ///< A value at or below it goes to the first child.
  std::uint32_t feature : 31;
  std::uint32_t missing_side : 1;
  Link children[2];  // NOLINT(*-avoid-c-arrays): saved as plain bytes

  /// Without a branch.
  [[nodiscard]] Link child(float value) const {
    return children[static_cast<std::uint32_t>(value > threshold) |
                    (static_cast<std::uint32_t>(std::isnan(value)) & missing_side)];
  }
};

struct Share {
  std::uint32_t rank;
  float share;
};

struct Tree {
  Tree() = default;
  explicit Tree(Reader& in);
  void save(Writer& out) const { out.write(root, nodes, leaf_starts, shares); }

  /// Adds the leaf of each of the encoded rows to its row of `totals`.
  void add_leaves(std::span<const float> rows, Matrix& totals) const;
  void add_leaf(Link link, std::span<double> totals) const;

  Link root = 0;
  std::vector<Node> nodes;  ///< A child comes after its parent.
  std::vector<std::uint32_t> leaf_starts{
      0};  ///< Where each mixed leaf's shares begin, then the end.
  std::vector<Share> shares;
};

}  // namespace ordkit::trees

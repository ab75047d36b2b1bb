// A tree of a forest. Every leaf is a distribution over the levels, whatever the forest makes of
// it.
#pragma once

#include "ordkit/trees/tree.hpp"

namespace ordkit::trees {

struct Share {
  std::uint32_t rank;
  float share;
};

/// A leaf's number below the number of levels is the one level of a pure leaf, which most are. From
/// there on, they are mixed leaves.
struct ForestTree {
  ForestTree() = default;
  explicit ForestTree(Reader& in)
      : tree(in), leaf_starts(in.vector<std::uint32_t>()), shares(in.vector<Share>()) {
    Reader::require(
        !leaf_starts.empty() && std::ranges::is_sorted(leaf_starts) &&
            leaf_starts.back() == shares.size() &&
            std::ranges::all_of(shares, [&](Share share) { return share.rank < in.levels(); }),
        "a tree's leaves");
    tree.check(in.columns(), in.levels() + leaf_starts.size() - 1);
  }
  void save(Writer& out) const { out.write(tree, leaf_starts, shares); }

  /// `totals` has one for each level.
  void add_leaf(std::size_t leaf, std::span<double> totals) const {
    if (leaf < totals.size()) {
      totals[leaf] += 1;
      return;
    }
    const std::size_t mixed = leaf - totals.size();
    for (std::size_t s = leaf_starts[mixed]; s < leaf_starts[mixed + 1]; ++s) {
      totals[shares[s].rank] += shares[s].share;
    }
  }

  Tree tree;
  std::vector<std::uint32_t> leaf_starts{
      0};  ///< Where each mixed leaf's shares begin, then the end.
  std::vector<Share> shares;
};

}  // namespace ordkit::trees

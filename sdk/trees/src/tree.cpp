#include "ordkit/trees/tree.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace ordkit::trees {

Tree::Tree(Reader& in)
    : root(in.read<Link>()),
      nodes(in.vector<Node>()),
      leaf_starts(in.vector<std::uint32_t>()),
      shares(in.vector<Share>()) {
  Reader::require(
      !leaf_starts.empty() && std::ranges::is_sorted(leaf_starts) &&
          leaf_starts.back() == shares.size() &&
          std::ranges::all_of(shares, [&](Share share) { return share.rank < in.levels(); }),
      "a tree's leaves");
  // Links that only point forward cannot form a loop.
  const auto is_valid = [&](Link link, std::size_t first_node) {
    const auto index = static_cast<std::size_t>(link < 0 ? ~link : link);
    return link < 0 ? index + 1 < in.levels() + leaf_starts.size()
                    : index >= first_node && index < nodes.size();
  };
  Reader::require(is_valid(root, 0), "a tree's root");
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    Reader::require(node.feature < in.columns() && is_valid(node.children[0], i + 1) &&
                        is_valid(node.children[1], i + 1),
                    "a tree's node");
  }
}

void Tree::add_leaf(Link link, std::span<double> totals) const {
  const std::size_t leaf = ~static_cast<std::uint32_t>(link);
  if (leaf < totals.size()) {
    totals[leaf] += 1;
    return;
  }
  const std::size_t mixed = leaf - totals.size();
  for (std::size_t s = leaf_starts[mixed]; s < leaf_starts[mixed + 1]; ++s) {
    totals[shares[s].rank] += shares[s].share;
  }
}

void Tree::add_leaves(std::span<const float> rows, Matrix& totals) const {
  // A group of rows steps down together, with no branch, so that their cache misses overlap.
  constexpr std::size_t group = 64;
  const std::size_t columns = rows.size() / totals.rows();

  std::array<Link, group> at{};
  std::array<std::size_t, group> moving{};
  for (std::size_t first = 0; first < totals.rows(); first += group) {
    const std::size_t count = std::min(group, totals.rows() - first);
    for (std::size_t i = 0; i < count; ++i) {
      at[i] = root;
      moving[i] = i;
    }
    for (std::size_t left = root < 0 ? 0 : count; left > 0;) {
      const std::size_t before = std::exchange(left, 0);
      for (std::size_t m = 0; m < before; ++m) {
        const std::size_t i = moving[m];
        const Node& node = nodes[static_cast<std::size_t>(at[i])];
        at[i] = node.child(rows[(first + i) * columns + node.feature]);
        moving[left] = i;
        left += at[i] >= 0 ? 1 : 0;
      }
    }
    for (std::size_t i = 0; i < count; ++i) add_leaf(at[i], totals.row(first + i));
  }
}

}  // namespace ordkit::trees

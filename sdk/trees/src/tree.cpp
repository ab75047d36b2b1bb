#include "ordkit/trees/tree.hpp"

#include <array>
#include <utility>

namespace ordkit::trees {
namespace {

/// Many rows step down in turn, with no branch, so that their cache misses overlap. Those that have
/// arrived are weeded out after each step.
template <class Side>
void walk_together(const Tree& tree, const Rows& rows, std::uint32_t* leaves, const Side& side) {
  constexpr std::size_t group = 256;
  struct Walker {
    Link at;
    std::uint32_t row;
  };
  std::array<Walker, group> walkers;  // NOLINT(*-member-init): filled for each group
  const Node* const nodes = tree.nodes.data();
  const std::size_t columns = rows.columns;
  for (std::size_t first = 0; first < rows.count; first += group) {
    const float* const cells = rows.cells + first * columns;
    std::size_t moving = std::min(group, rows.count - first);
    for (std::uint32_t i = 0; i < moving; ++i) walkers[i] = {tree.root, i};
    while (moving > 0) {
      Link any = 0;
      for (auto& [at, row] : std::span(walkers).first(moving)) {
        const Node& node = nodes[at];
        any |= at = node.children[side(node, cells[row * columns + node.feature])];
      }
      if (any >= 0) continue;
      for (const Walker walker : std::span(walkers).first(std::exchange(moving, 0))) {
        leaves[first + walker.row] = ~static_cast<std::uint32_t>(walker.at);
        walkers[moving] = walker;
        moving += walker.at >= 0 ? 1 : 0;
      }
    }
  }
}

}  // namespace

Rows::Rows(std::span<const float> all, std::size_t row_count)
    : cells(all.data()),
      count(row_count),
      columns(all.size() / row_count),
      has_missing(std::ranges::count_if(all, [](float cell) { return std::isnan(cell); }) > 0) {}

void Tree::check(std::size_t columns, std::size_t leaves) const {
  // Links that only point forward cannot form a loop.
  const auto is_valid = [&](Link link, std::size_t first_node) {
    const auto index = static_cast<std::size_t>(link < 0 ? ~link : link);
    return link < 0 ? index < leaves : index >= first_node && index < nodes.size();
  };
  Reader::require(is_valid(root, 0), "a tree's root");
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    Reader::require(node.feature < columns && is_valid(node.children[0], i + 1) &&
                        is_valid(node.children[1], i + 1) &&
                        (node.is_subset != 0 || !std::isnan(node.threshold())),
                    "a tree's node");
  }
}

void Tree::find_leaves(const Rows& rows, std::uint32_t* leaves) const {
  constexpr std::size_t few_rows = 4;
  if (root < 0 || rows.count < few_rows) {
    for (std::size_t i = 0; i < rows.count; ++i) {
      Link at = root;
      while (at >= 0) {
        at = nodes[at].children[nodes[at].side(rows.cells[i * rows.columns + nodes[at].feature])];
      }
      leaves[i] = ~static_cast<std::uint32_t>(at);
    }
  } else if (has_subsets) {
    walk_together(*this, rows, leaves,
                  [](const Node& node, float value) { return node.side(value); });
  } else if (rows.has_missing) {
    walk_together(*this, rows, leaves,
                  [](const Node& node, float value) { return node.side_of_number(value); });
  } else {
    walk_together(*this, rows, leaves,
                  [](const Node& node, float value) { return value > node.threshold() ? 1 : 0; });
  }
}

}  // namespace ordkit::trees

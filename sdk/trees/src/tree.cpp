#include "ordkit/trees/tree.hpp"

#include "walk.hpp"

namespace ordkit::trees {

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
  const auto walk = [&](const auto& side) {
    walk_together(
        rows.count, [start = root](std::size_t /*row*/) { return start; },
        [&side, all = nodes.data(), cells = rows.cells, columns = rows.columns](std::size_t row,
                                                                                Link at) {
          const Node& node = all[at];
          return node.children[side(node, cells[row * columns + node.feature])];
        },
        leaves);
  };
  if (has_subsets) {
    walk([](const Node& node, float value) { return node.side(value); });
  } else if (rows.has_missing) {
    walk([](const Node& node, float value) { return node.side_of_number(value); });
  } else {
    walk([](const Node& node, float value) { return value > node.threshold() ? 1 : 0; });
  }
}

}  // namespace ordkit::trees

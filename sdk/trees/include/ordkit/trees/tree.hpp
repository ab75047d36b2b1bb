// The nodes of one tree, for forests and boosting alike. What a leaf holds is theirs to say.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/state.hpp"

namespace ordkit::trees {

/// A node's index if it is not negative. Otherwise ~link is a leaf's number.
using Link = std::int32_t;

/// A column of few categories is encoded in at most 31 steps of 1, halfway between whole numbers,
/// and an unseen one as 0. So each has a bit.
inline std::uint32_t category_bit(float value) {
  const auto step = static_cast<std::uint32_t>(std::min(64.0F, std::max(0.0F, value + 32)));
  return (step + (value > 0 ? 1 : 0)) % 32;
}

struct Node {
  static Node at_threshold(std::uint32_t feature, float threshold, bool missing_goes_right) {
    return {std::bit_cast<std::uint32_t>(threshold), feature, 0, missing_goes_right ? 1U : 0U, {}};
  }
  static Node on_subset(std::uint32_t feature, std::uint32_t right_categories) {
    return {right_categories, feature, 1, 0, {}};
  }

  [[nodiscard]] float threshold() const { return std::bit_cast<float>(rule); }

  /// 1 for the right, without a branch.
  [[nodiscard]] std::uint32_t side_of_number(float value) const {
    return static_cast<std::uint32_t>(value > threshold()) |
           (static_cast<std::uint32_t>(std::isnan(value)) & missing_side);
  }
  [[nodiscard]] std::uint32_t side(float value) const {
    return is_subset != 0 ? (rule >> category_bit(value)) & 1U : side_of_number(value);
  }

  std::uint32_t rule;  ///< A threshold, above which a value goes right; or the categories that do.
  std::uint32_t feature : 30;
  std::uint32_t is_subset : 1;
  std::uint32_t missing_side : 1;
  Link children[2];  // NOLINT(*-avoid-c-arrays): saved as plain bytes
};

/// Encoded rows.
struct Rows {
  Rows(std::span<const float> all, std::size_t row_count);

  const float* cells;
  std::size_t count;
  std::size_t columns;
  bool has_missing;
};

struct Tree {
  Tree() = default;
  explicit Tree(Reader& in) : root(in.read<Link>()), nodes(in.vector<Node>()) { note_subsets(); }
  void save(Writer& out) const { out.write(root, nodes); }
  /// Throws unless every path ends at one of so many leaves.
  void check(std::size_t columns, std::size_t leaves) const;

  /// Call it once the nodes are complete.
  void note_subsets() {
    has_subsets = std::ranges::any_of(nodes, [](const Node& node) { return node.is_subset != 0; });
  }

  /// Walks each row down to its leaf.
  void find_leaves(const Rows& rows, std::uint32_t* leaves) const;

  Link root = 0;
  std::vector<Node> nodes;  ///< A child comes after its parent.
  bool has_subsets = false;
};

}  // namespace ordkit::trees

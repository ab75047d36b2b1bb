// Finds the leaves of many rows in small trees, a vector of rows at a time.
//
// Each cell becomes a byte: its place among the trees' thresholds. A row holds the number of the
// leftmost leaf that it can still reach. Every node is then tried on all the rows, from the root
// down, and moves on those that have reached it and go right. That is more comparisons than a walk
// makes, but 16 to 64 of them at once, with no branch and no gather.
#pragma once

#include <optional>

#include "ordkit/scratch.hpp"
#include "ordkit/trees/bins.hpp"
#include "ordkit/trees/tree.hpp"

namespace ordkit::trees {

class Sweep {
public:
  static constexpr std::size_t block_rows = 256;
  using Bytes = std::array<std::uint8_t, block_rows>;
  using Block = ScratchVector<Bytes>;

  /// Nothing if walking would be quicker, or unless each tree's leaves are numbered from the left.
  static std::optional<Sweep> of(std::span<const Tree> trees, std::size_t columns);

  /// Of at most `block_rows` rows.
  [[nodiscard]] Block prepare(const Rows& rows) const;
  void find_leaves(std::size_t tree, const Block& block, Bytes& leaves) const;

private:
  struct Step {
    std::uint32_t
        column;          ///< In the block, which has two for each feature: missing left, and right.
    std::uint32_t rule;  ///< The threshold's place, or the categories that go right.
    std::uint8_t first_leaf;
    std::uint8_t left_leaves;
    bool is_subset;
  };

  struct Column {
    std::uint32_t feature;
    bool holds_categories;
    Thresholds thresholds;
  };

  std::vector<Column> columns_;
  std::vector<Step> steps_;
  std::vector<std::size_t> tree_starts_{0};
};

}  // namespace ordkit::trees

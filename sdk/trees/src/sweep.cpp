#include "ordkit/trees/sweep.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace ordkit::trees {
namespace {

using SignedBytes [[gnu::vector_size(sizeof(simd::Floats))]] = std::int8_t;
using UnsignedBytes [[gnu::vector_size(sizeof(simd::Floats))]] = std::uint8_t;
/// Processors compare bytes with their signs, so places are moved down by half their range.
constexpr std::uint8_t sign_bit = 0x80;

SignedBytes load_bytes(const std::uint8_t* from) {
  SignedBytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

/// For each node, its leftmost leaf. Empty unless the leaves are numbered from the left, and the
/// nodes stand in that order too.
std::vector<std::uint8_t> first_leaves(const Tree& tree) {
  std::vector<std::uint8_t> firsts;
  Link next_leaf = 0;
  for (std::vector<Link> stack{tree.root}; !stack.empty();) {
    const Link link = stack.back();
    stack.pop_back();
    if (link < 0 ? ~link != next_leaf++ : link != std::ssize(firsts)) return {};
    if (link < 0) continue;
    firsts.push_back(static_cast<std::uint8_t>(next_leaf));
    stack.insert(stack.end(), {tree.nodes[link].children[1], tree.nodes[link].children[0]});
  }
  return firsts;
}

}  // namespace

std::optional<Sweep> Sweep::of(std::span<const Tree> trees, std::size_t columns) {
  constexpr std::size_t most_nodes = 255;
  // Each feature has one list for its thresholds, and one that marks its subsets.
  std::vector<std::vector<float>> thresholds(2 * columns);
  const auto list_of = [](const Node& node) {
    return 2 * std::size_t{node.feature} + node.is_subset;
  };
  for (const Tree& tree : trees) {
    if (tree.nodes.size() > most_nodes) return std::nullopt;
    for (const Node& node : tree.nodes) {
      thresholds[list_of(node)].push_back(node.is_subset != 0 ? 0 : node.threshold());
    }
  }
  Sweep sweep;
  std::vector<std::uint32_t> places(thresholds.size());
  for (std::uint32_t list = 0; list < thresholds.size(); ++list) {
    std::vector<float>& values = thresholds[list];
    if (values.empty()) continue;
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    if (values.size() > Thresholds::most) return std::nullopt;
    places[list] = static_cast<std::uint32_t>(2 * sweep.columns_.size());
    sweep.columns_.push_back({list / 2, list % 2 == 1, Thresholds(values)});
  }
  for (const Tree& tree : trees) {
    const std::vector<std::uint8_t> firsts = first_leaves(tree);
    if (firsts.size() != tree.nodes.size() || tree.root < ~0) {
      return std::nullopt;
    }
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      const Node& node = tree.nodes[i];
      const std::vector<float>& values = thresholds[list_of(node)];
      const auto place = static_cast<std::uint32_t>(
          std::ranges::lower_bound(values, node.threshold()) - values.begin());
      const Link right = node.children[1];
      const auto [side, rule] =
          node.is_subset != 0
              ? std::pair<std::uint32_t, std::uint32_t>(0, node.rule)
              : std::pair<std::uint32_t, std::uint32_t>(node.missing_side, place ^ sign_bit);
      sweep.steps_.push_back({.column = places[list_of(node)] + side,
                              .rule = rule,
                              .first_leaf = firsts[i],
                              .left_leaves = static_cast<std::uint8_t>(
                                  (right < 0 ? ~right : firsts[right]) - firsts[i]),
                              .is_subset = node.is_subset != 0});
    }
    sweep.tree_starts_.push_back(sweep.steps_.size());
  }
  return sweep;
}

Sweep::Block Sweep::prepare(const Rows& rows) const {
  Block block(2 * columns_.size());
  const std::size_t count = rows.count;
  const std::size_t step = rows.columns;
  std::array<float, block_rows> cells{};
  std::array<std::int32_t, block_rows> places{};
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    const auto& [feature, holds_categories, thresholds] = columns_[c];
    const float* const column = rows.cells + feature;
    for (std::size_t i = 0; i < count; ++i) cells[i] = column[i * step];
    Bytes& first = block[2 * c];
    Bytes& second = block[2 * c + 1];
    if (holds_categories) {
      // Which byte of a set holds the category, and its bit there.
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t bit = category_bit(cells[i]);
        first[i] = static_cast<std::uint8_t>(bit / 8);
        second[i] = static_cast<std::uint8_t>(1U << (bit % 8));
      }
      continue;
    }
    thresholds.count_below(std::span(cells).first(simd::round_up(count)), places.data());
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_missing = std::isnan(cells[i]);
      const auto place = static_cast<std::uint8_t>(places[i] ^ sign_bit);
      first[i] = is_missing ? sign_bit : place;
      second[i] = is_missing ? sign_bit - 1 : place;
    }
  }
  return block;
}

void Sweep::find_leaves(std::size_t tree, const Block& block, Bytes& leaves) const {
  constexpr std::size_t width = sizeof(SignedBytes);
  constexpr std::size_t vectors = std::min<std::size_t>(8, block_rows / width);
  const std::span steps(steps_.data() + tree_starts_[tree], steps_.data() + tree_starts_[tree + 1]);
  for (std::size_t first = 0; first < block_rows; first += vectors * width) {
    std::array<UnsignedBytes, vectors> at{};
    const auto advance = [&](const Step& step, const auto& goes_right) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < vectors; ++v) {
        const SignedBytes moves = (at[v] == step.first_leaf) & goes_right(first + v * width);
        at[v] += std::bit_cast<UnsignedBytes>(moves) & step.left_leaves;
      }
    };
    for (const Step step : steps) {
      const auto rule_byte = [&](unsigned byte) {
        const auto value = static_cast<std::int8_t>(step.rule >> (8 * byte));
        return SignedBytes{} + value;
      };
      const auto cells = [&](std::size_t column, std::size_t row) {
        return load_bytes(&block[step.column + column][row]);
      };
      if (!step.is_subset) {
        advance(step, [&](std::size_t row) { return cells(0, row) > rule_byte(0); });
        continue;
      }
      advance(step, [&](std::size_t row) {
        const SignedBytes byte = cells(0, row);
        const SignedBytes low = byte == 0 ? rule_byte(0) : rule_byte(1);
        const SignedBytes high = byte == 2 ? rule_byte(2) : rule_byte(3);
        return ((byte > 1 ? high : low) & cells(1, row)) != 0;
      });
    }
    std::memcpy(&leaves[first], at.data(), sizeof at);
  }
}

}  // namespace ordkit::trees

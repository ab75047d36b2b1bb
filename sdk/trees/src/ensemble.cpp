#include "ordkit/trees/ensemble.hpp"

#include <limits>

#include "walk.hpp"

namespace ordkit::trees {
namespace {

/// Starts the current format. Version 1 starts with its trees, which are never so many.
constexpr std::size_t signature = std::numeric_limits<std::size_t>::max();

BoostedTrees read_trees(Reader& in) {
  in.read<std::size_t>();
  BoostedTrees held{.outputs = in.read<std::size_t>()};
  Reader::require(held.outputs >= 1 && held.outputs <= max_outputs, "the outputs");
  std::size_t leaves = 0;
  for (std::size_t left = in.count(); left > 0; --left) {
    const Tree& tree = held.trees.emplace_back(in);
    tree.check(in.columns(), tree.nodes.size() + 1);
    leaves += tree.nodes.size() + 1;
  }
  held.values = in.vector<float>(leaves * padded_outputs(held.outputs));
  return held;
}

/// Version 1 had all the trees' nodes and leaves in one list, with siblings side by side.
BoostedTrees read_version_1(Reader& in) {
  struct OldNode {
    float value;  ///< A leaf's output, or the threshold from which a row goes right.
    std::uint32_t feature;
    std::uint32_t left;  ///< 0 for a leaf.
    std::uint32_t missing_goes_right;
  };
  const auto roots = in.vector<std::uint32_t>();
  const auto old = in.vector<OldNode>();
  BoostedTrees held;
  std::size_t visits = 0;
  for (const std::uint32_t root : roots) {
    Tree& tree = held.trees.emplace_back();
    const std::size_t first_leaf = held.values.size();
    const auto convert = [&](const auto& self, std::size_t at, int depth) -> Link {
      Reader::require(at < old.size() && ++visits <= old.size() && depth <= 16, "a tree's node");
      const auto [value, feature, left, missing_goes_right] = old[at];
      if (left == 0) {
        held.values.push_back(value);
        return ~static_cast<Link>(held.values.size() - 1 - first_leaf);
      }
      const std::size_t index = tree.nodes.size();
      const float below = std::nextafter(value, -std::numeric_limits<float>::infinity());
      tree.nodes.push_back(Node::at_threshold(feature, below, missing_goes_right != 0));
      for (const std::size_t side : {0, 1}) {
        const Link child = self(self, left + side, depth + 1);
        tree.nodes[index].children[side] = child;
      }
      return static_cast<Link>(index);
    };
    tree.root = convert(convert, root, 0);
    tree.check(in.columns(), tree.nodes.size() + 1);
  }
  return held;
}

}  // namespace

Ensemble::Ensemble(Encoder encoder, BoostedTrees trees)
    : encoder_(std::move(encoder)),
      held_(std::move(trees)),
      sweep_(Sweep::of(held_.trees, encoder_.width())) {}

Ensemble::Ensemble(Reader& in)
    : encoder_(in, /*scaler_fills=*/false),
      held_(Reader(in).read<std::size_t>() == signature ? read_trees(in) : read_version_1(in)),
      sweep_(Sweep::of(held_.trees, in.columns())) {
  Reader::require(encoder_.width() == in.columns(), "the trees' inputs");
  Reader::require(all_finite(held_.values), "the leaves");
}

void Ensemble::save(Writer& out) const {
  out.write(encoder_, signature, held_.outputs, held_.trees.size());
  for (const Tree& tree : held_.trees) out.write(tree);
  out.write(held_.values);
}

template <std::size_t Outputs>
void Ensemble::add_up_row(const float* row, double* scores) const {
  const Tree* const trees = held_.trees.data();
  ScratchVector<std::uint32_t> leaves(held_.trees.size());
  find_row_leaves(
      leaves.size(), [trees](std::size_t t) -> const Tree& { return trees[t]; }, row,
      leaves.data());
  const float* table = held_.values.data();
  for (std::size_t t = 0; t < leaves.size(); ++t) {
    for (std::size_t k = 0; k < Outputs; ++k) scores[k] += table[leaves[t] * Outputs + k];
    table += Outputs * (trees[t].nodes.size() + 1);
  }
}

/// Every way adds the trees in their order, so a row's scores do not depend on its batch.
template <std::size_t Outputs>
void Ensemble::add_up(const Rows& rows, std::span<double> scores) const {
  if (rows.count < few_rows) {
    for (std::size_t i = 0; i < rows.count; ++i) {
      add_up_row<Outputs>(rows.cells + i * rows.columns, &scores[i * Outputs]);
    }
    return;
  }
  constexpr std::size_t worth_sweeping = 24;
  constexpr std::size_t trees_at_once = 4;
  const float* values = held_.values.data();
  const auto next_values = [&](std::size_t tree) {
    return std::exchange(values, values + Outputs * (held_.trees[tree].nodes.size() + 1));
  };
  const auto add_leaf = [&](std::size_t row, const float* table, std::size_t leaf) {
    for (std::size_t k = 0; k < Outputs; ++k) {
      scores[row * Outputs + k] += table[leaf * Outputs + k];
    }
  };
  std::size_t tree = 0;
  if (sweep_ && rows.count >= worth_sweeping) {
    const Sweep::Block block = sweep_->prepare(rows);
    std::array<Sweep::Bytes, trees_at_once> leaves{};
    std::array<const float*, trees_at_once> tables{};
    for (; tree + trees_at_once <= held_.trees.size(); tree += trees_at_once) {
      for (std::size_t t = 0; t < trees_at_once; ++t) {
        sweep_->find_leaves(tree + t, block, leaves[t]);
        tables[t] = next_values(tree + t);
      }
      for (std::size_t i = 0; i < rows.count; ++i) {
#pragma GCC unroll 4
        for (std::size_t t = 0; t < trees_at_once; ++t) {
          add_leaf(i, tables[t], leaves[t][i]);
        }
      }
    }
  }
  std::array<std::uint32_t, Sweep::block_rows> leaves{};
  for (; tree < held_.trees.size(); ++tree) {
    held_.trees[tree].find_leaves(rows, leaves.data());
    const float* const table = next_values(tree);
    for (std::size_t i = 0; i < rows.count; ++i) add_leaf(i, table, leaves[i]);
  }
}

void Ensemble::each_row(MatrixView features, const Context& context, const UseRow& use) const {
  const std::size_t padded = padded_outputs(held_.outputs);
  context.parallel_chunks(
      features.rows(), Sweep::block_rows, [&](std::size_t begin, std::size_t end) {
        const auto cells = encoder_.encode<float>(features.slice(begin, end));
        const Rows rows(cells, end - begin);
        ScratchVector<double> scores(rows.count * padded);
        if (padded == 1) add_up<1>(rows, scores);
        if (padded == 4) add_up<4>(rows, scores);
        if (padded == 8) add_up<8>(rows, scores);
        for (std::size_t i = begin; i < end; ++i) {
          use(i, std::span(scores).subspan((i - begin) * padded, held_.outputs));
        }
      });
}

}  // namespace ordkit::trees

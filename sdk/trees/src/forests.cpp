#include "ordkit/trees/forests.hpp"

#include <algorithm>
#include <numeric>

#include "grow.hpp"
#include "ordkit/scratch.hpp"
#include "ordkit/sdk/random.hpp"
#include "walk.hpp"

namespace ordkit::trees {
namespace {

/// The sum of each row's leaves, rows by levels. Either way adds the trees in their order.
ScratchVector<double> add_leaves(std::span<const ForestTree> forest, const Rows& rows,
                                 std::size_t levels) {
  ScratchVector<double> totals(rows.count * levels);
  const auto of_row = [&](std::size_t i) { return std::span(totals).subspan(i * levels, levels); };
  if (rows.count < few_rows) {
    ScratchVector<std::uint32_t> leaves(forest.size());
    for (std::size_t i = 0; i < rows.count; ++i) {
      find_row_leaves(
          forest.size(), [forest](std::size_t t) -> const Tree& { return forest[t].tree; },
          rows.cells + i * rows.columns, leaves.data());
      for (std::size_t t = 0; t < forest.size(); ++t) forest[t].add_leaf(leaves[t], of_row(i));
    }
    return totals;
  }
  ScratchVector<std::uint32_t> leaves(rows.count);
  for (const ForestTree& tree : forest) {
    tree.tree.find_leaves(rows, leaves.data());
    for (std::size_t i = 0; i < rows.count; ++i) tree.add_leaf(leaves[i], of_row(i));
  }
  return totals;
}

}  // namespace

Forests::Forests(const std::vector<Target>& targets, const ForestOptions& options,
                 const Dataset& data, const Context& context)
    : levels_(data.levels()), trees_each_(options.trees), trees_(targets.size() * options.trees) {
  const EncodedRows encoded(data, Encoding::trees);
  encoder_ = encoded.encoder();
  const TrainingSet set(data, encoded, options.splits, context);
  context.parallel_for(trees_.size(), [&](std::size_t t) {
    trees_[t] =
        grow_tree(set, targets[t / trees_each_], options, derive_seed(data.seed, t), context);
    context.advance(1 / static_cast<double>(trees_.size()));
  });
}

Forests::Forests(Reader& in, std::size_t forests)
    : levels_(in.levels()), encoder_(in), trees_each_(in.read<std::uint32_t>()) {
  Reader::require(encoder_.width() == in.columns(), "the trees' inputs");
  Reader::require(trees_each_ > 0, "a forest has no trees");
  while (trees_.size() < forests * trees_each_) trees_.emplace_back(in);
}

void Forests::save(Writer& out) const {
  out.write(encoder_, static_cast<std::uint32_t>(trees_each_));
  for (const ForestTree& tree : trees_) out.write(tree);
}

void Forests::each_row(MatrixView features, const Context& context, const UseRow& use) const {
  // The more rows meet a tree while it is in the cache, the better. No result depends on how many.
  const std::size_t chunk =
      std::clamp<std::size_t>(features.rows() / context.threads() + 1, 64, 8'192);
  context.parallel_chunks(features.rows(), chunk, [&](std::size_t begin, std::size_t end) {
    const auto cells = encoder_.encode<float>(features.slice(begin, end));
    const Rows rows(cells, end - begin);
    for (std::size_t forest = 0; forest * trees_each_ < trees_.size(); ++forest) {
      ScratchVector<double> totals =
          add_leaves(std::span(trees_).subspan(forest * trees_each_, trees_each_), rows, levels_);
      for (std::size_t i = begin; i < end; ++i) {
        const auto shares = std::span(totals).subspan((i - begin) * levels_, levels_);
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        for (double& share : shares) share /= total;
        use(i, forest, shares);
      }
      context.check_cancelled();
    }
  });
}

Report Forests::report() const {
  std::size_t leaves = 0;
  for (const ForestTree& tree : trees_) leaves += tree.tree.nodes.size() + 1;
  return Report()
      .scalar("trees", trees_.size())
      .scalar("leaves per tree", leaves / std::max<std::size_t>(trees_.size(), 1));
}

}  // namespace ordkit::trees

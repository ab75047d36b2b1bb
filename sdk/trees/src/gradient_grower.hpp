// Grows one boosted tree after another on the same rows.
#pragma once

#include <mutex>

#include "feature_draw.hpp"
#include "gradient_splits.hpp"
#include "ordkit/trees/booster.hpp"

namespace ordkit::trees {

/// Nodes are numbered as in a heap, with the root at 1, so that two threads can grow two branches.
template <std::size_t Outputs>
class GradientGrower {
public:
  using Sums = GradientSums<Outputs>;
  using Steps = std::array<float, Outputs>;

  /// The first `training_rows` of the table have gradients.
  GradientGrower(const BinnedRows& table, std::size_t training_rows, const BoostOptions& options,
                 const Context& context)
      : table_(table),
        training_rows_(training_rows),
        options_(options),
        context_(context),
        rows_(2 * table.count),
        leaf_of_row_(table.count, 1),
        nodes_(std::size_t{2} << options.depth),
        steps_(nodes_.size()) {}

  /// Appends the tree to `out`.
  void grow(const Sums* gradients, const LeafRule& rule, std::uint64_t seed, BoostedTrees& out) {
    gradients_ = gradients;
    rule_ = rule;
    seed_ = seed;
    const std::size_t drawn = draw_rows();
    Branch root{.drawn = std::span(rows_).first(drawn),
                .others = std::span(rows_).subspan(drawn, table_.count - drawn)};
    root.histogram = histogram_of(root.drawn);
    for (std::size_t byte = 0; byte < table_.starts[1]; ++byte) root.total += root.histogram[byte];
    split_or_end(root);
    Tree& tree = out.trees.emplace_back();
    tree.root = append(1, out.values.size(), out);
    tree.note_subsets();
  }

  /// What the last tree adds to the row's scores.
  [[nodiscard]] const Steps& steps_of(std::size_t row) const { return steps_[leaf_of_row_[row]]; }

private:
  using RowSpan = std::span<std::uint32_t>;
  using Histogram = GradientHistogram<Outputs>;

  /// Handing work to another thread pays from about this many cells.
  static constexpr std::size_t worth_a_thread = 60'000 / Outputs;

  struct Branch {
    Sums total{};
    std::uint32_t number = 1;
    RowSpan drawn{};
    RowSpan others{};  ///< They only follow, to get their scores.
    StepBounds<Outputs> bounds{};
    Histogram histogram{};
  };

  /// Puts the drawn rows first, and gives their number.
  std::size_t draw_rows() {
    std::iota(rows_.data(), rows_.data() + table_.count, 0);
    if (options_.rows == 1) return training_rows_;
    const auto limit = static_cast<std::uint64_t>(options_.rows * 0x1p16);
    Random random(derive_seed(seed_, 0));
    std::uint64_t bits = 0;
    std::size_t drawn = 0;
    for (std::uint32_t row = 0; row < training_rows_; ++row) {
      bits = row % 4 == 0 ? random.next() : bits >> 16U;
      // The row is written to both ends. The end that does not move on is overwritten later.
      rows_[drawn] = rows_[training_rows_ - 1 - (row - drawn)] = row;
      drawn += (bits & 0xffffU) < limit ? 1 : 0;
    }
    return drawn;
  }

  Histogram empty_histogram() {
    Histogram histogram;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      histogram = std::move(idle_.back());
      idle_.pop_back();
    }
    histogram.assign(table_.starts.back(), Sums{});
    return histogram;
  }

  void recycle(Histogram histogram) {
    const std::scoped_lock lock(mutex_);
    if (!histogram.empty()) idle_.push_back(std::move(histogram));
  }

  Histogram histogram_of(RowSpan rows) {
    // A part must be worth its own histogram too.
    const std::size_t part_cells = worth_a_thread + 8 * std::size_t{table_.starts.back()};
    const std::size_t parts =
        std::min(context_.threads(), rows.size() * table_.features.size() / part_cells);
    Histogram whole = empty_histogram();
    if (parts <= 1) {
      fill_histogram(table_, gradients_, rows, whole.data());
      return whole;
    }
    std::vector<Histogram> others(parts);
    context_.parallel_for(parts, [&](std::size_t part) {
      if (part > 0) others[part] = empty_histogram();
      const std::size_t begin = part * rows.size() / parts;
      fill_histogram(table_, gradients_,
                     rows.subspan(begin, (part + 1) * rows.size() / parts - begin),
                     (part > 0 ? others[part] : whole).data());
    });
    for (Histogram& other : others) {
      for (std::size_t bin = 0; bin < other.size(); ++bin) whole[bin] += other[bin];
      recycle(std::move(other));
    }
    return whole;
  }

  [[nodiscard]] GradientSplit<Outputs> best_split(const Branch& branch) const {
    GradientSplits<Outputs> search(table_, rule_, branch.histogram.data(), branch.total,
                                   branch.bounds);
    Random random(derive_seed(seed_, branch.number));
    FeatureDraw(table_.features.size(), options_.features).each(random, [&](std::uint32_t feature) {
      search.offer(feature);
      return table_.starts[feature + 1] - table_.starts[feature] > 2 ||
             table_.bins[feature].has_missing;
    });
    return search.best();
  }

  void split_or_end(Branch& branch) {
    const GradientSplit<Outputs> split =
        branch.drawn.size() > 1 ? best_split(branch) : GradientSplit<Outputs>{};
    if (split.gain <= 0) {
      recycle(std::move(branch.histogram));
      make_leaf(branch);
      for (const RowSpan rows : {branch.drawn, branch.others}) {
        for (const std::uint32_t row : rows) leaf_of_row_[row] = branch.number;
      }
      return;
    }
    nodes_[branch.number] = node_for(split);
    std::array<Branch, 2> children = children_of(branch, split);
    const std::uint8_t* const bytes = table_.by_column[split.feature].data();
    if (children[0].number >> options_.depth > 0) {
      recycle(std::move(branch.histogram));
      for (const Branch& child : children) make_leaf(child);
      const std::uint32_t left = children[0].number;
      for (const RowSpan rows : {branch.drawn, branch.others}) {
        for (const std::uint32_t row : rows) {
          leaf_of_row_[row] = left + split.goes_right[bytes[row]];
        }
      }
      return;
    }
    std::tie(children[0].drawn, children[1].drawn) = partition(branch.drawn, bytes, split);
    std::tie(children[0].others, children[1].others) = partition(branch.others, bytes, split);
    const bool is_left_smaller = children[0].drawn.size() < children[1].drawn.size();
    Branch& smaller = children[is_left_smaller ? 0 : 1];
    Branch& larger = children[is_left_smaller ? 1 : 0];
    smaller.histogram = histogram_of(smaller.drawn);
    larger.histogram = std::move(branch.histogram);
    for (std::size_t bin = 0; bin < larger.histogram.size(); ++bin) {
      larger.histogram[bin] -= smaller.histogram[bin];
    }
    if (cells_below(smaller) < worth_a_thread) {
      for (Branch& child : children) split_or_end(child);
    } else {
      context_.parallel_for(2, [&](std::size_t side) { split_or_end(children[side]); });
    }
  }

  /// About how many cells and bins the rest of the branch will visit.
  [[nodiscard]] std::size_t cells_below(const Branch& branch) const {
    const std::size_t depths_left = options_.depth + 1 - std::bit_width(branch.number);
    return depths_left *
           (branch.drawn.size() * table_.features.size() + 4 * branch.histogram.size());
  }

  /// On a monotone feature, a value between the two sides' steps bounds all that lies below them.
  [[nodiscard]] std::array<Branch, 2> children_of(const Branch& parent,
                                                  const GradientSplit<Outputs>& split) const {
    std::array<Branch, 2> children;
    for (const std::uint32_t side : {0, 1}) {
      children[side].number = 2 * parent.number + side;
      children[side].bounds = parent.bounds;
    }
    children[0].total = split.left;
    children[1].total = parent.total;
    children[1].total -= split.left;
    const int direction = table_.features[split.feature].direction;
    if (direction == 0) return children;
    Branch& lower = children[direction > 0 ? 0 : 1];
    Branch& upper = children[direction > 0 ? 1 : 0];
    lower.bounds.is_bounded = upper.bounds.is_bounded = true;
    for (std::size_t k = 0; k < rule_.outputs; ++k) {
      const float low = parent.bounds.step(lower.total, k, rule_);
      const float high = parent.bounds.step(upper.total, k, rule_);
      lower.bounds.high[k] = upper.bounds.low[k] =
          low <= high ? std::midpoint(low, high) : parent.bounds.step(parent.total, k, rule_);
    }
    return children;
  }

  /// Into the same places of the other buffer, from both ends, as `draw_rows` does.
  std::pair<RowSpan, RowSpan> partition(RowSpan rows, const std::uint8_t* bytes,
                                        const GradientSplit<Outputs>& split) {
    if (rows.empty()) return {};
    const bool is_in_first = rows.data() < rows_.data() + table_.count;
    const RowSpan out(is_in_first ? rows.data() + table_.count : rows.data() - table_.count,
                      rows.size());
    std::size_t on_right = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::uint32_t row = rows[i];
      out[i - on_right] = out[out.size() - 1 - on_right] = row;
      on_right += split.goes_right[bytes[row]];
    }
    return {out.first(out.size() - on_right), out.last(on_right)};
  }

  [[nodiscard]] Node node_for(const GradientSplit<Outputs>& split) const {
    if (!table_.features[split.feature].has_few_categories) {
      return Node::at_threshold(split.feature,
                                table_.threshold_after(split.feature, split.last_left_byte),
                                split.goes_right[0] != 0);
    }
    const std::vector<float>& values = table_.bins[split.feature].lowest;
    std::uint32_t right = std::uint32_t{split.goes_right[0]} << category_bit(0);
    for (std::size_t bin = 0; bin < values.size(); ++bin) {
      right |= std::uint32_t{split.goes_right[bin + 1]} << category_bit(values[bin]);
    }
    return Node::on_subset(split.feature, right);
  }

  void make_leaf(const Branch& branch) {
    nodes_[branch.number].reset();
    for (std::size_t k = 0; k < rule_.outputs; ++k) {
      steps_[branch.number][k] =
          static_cast<float>(options_.learning_rate) * branch.bounds.step(branch.total, k, rule_);
    }
  }

  /// From the left. `first_value` is that of the tree's first leaf.
  Link append(std::uint32_t number, std::size_t first_value, BoostedTrees& out) const {
    if (!nodes_[number]) {
      out.values.insert(out.values.end(), steps_[number].begin(), steps_[number].end());
      return ~static_cast<Link>((out.values.size() - first_value) / Outputs - 1);
    }
    std::vector<Node>& nodes = out.trees.back().nodes;
    const std::size_t index = nodes.size();
    nodes.push_back(*nodes_[number]);
    for (const std::uint32_t side : {0, 1}) {
      const Link child = append(2 * number + side, first_value, out);
      nodes[index].children[side] = child;
    }
    return static_cast<Link>(index);
  }

  const BinnedRows& table_;
  std::size_t training_rows_;
  const BoostOptions& options_;
  const Context& context_;
  std::vector<std::uint32_t> rows_;  ///< Two buffers, which the depths use in turn.
  std::vector<std::uint32_t> leaf_of_row_;
  std::vector<std::optional<Node>> nodes_;  ///< Nothing for a leaf.
  std::vector<Steps> steps_;
  std::mutex mutex_;
  std::vector<Histogram> idle_;

  const Sums* gradients_ = nullptr;
  LeafRule rule_;
  std::uint64_t seed_ = 0;
};

}  // namespace ordkit::trees

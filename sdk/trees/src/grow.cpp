#include "ordkit/trees/grow.hpp"

#include "ordkit/trees/best_splits.hpp"
#include "ordkit/trees/random_splits.hpp"

namespace ordkit::trees {
namespace {

/// A row that the bootstrap draws twice is one sample of twice the weight.
std::vector<Sample> draw_samples(const TrainingSet& set, const Target& target, bool bootstrap,
                                 Random& random) {
  const std::size_t rows = set.ranks.size();
  std::vector<std::uint8_t> draws(rows, bootstrap ? 0 : 1);
  for (std::size_t i = 0; bootstrap && i < rows; ++i) ++draws[random.below(rows)];
  std::vector<Sample> samples(rows);
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::uint32_t rank = set.ranks[row];
    samples[count] = {
        .row = row,
        .rank = rank,
        .weight = set.weights[row] * static_cast<float>(draws[row]),
        .value = target.cumulative() ? static_cast<float>(rank) : target.values[rank]};
    count += draws[row] > 0 ? 1 : 0;
  }
  samples.resize(count);
  return samples;
}

template <class Search>
class Grower {
public:
  Grower(const TrainingSet& set, const Target& target, const ForestOptions& options,
         std::uint64_t seed)
      : levels_(set.levels),
        min_leaf_(options.min_leaf),
        random_(seed),
        search_(set, options),
        samples_(draw_samples(set, target, options.splits == Splits::best, random_)),
        spare_(samples_.size()) {}

  Tree grow() && {
    // Reserved in full, so that the links which wait on the stack stay where they are.
    tree_.nodes.reserve(samples_.size());
    std::vector<Pending> stack{{samples_, spare_.data(), &tree_.root}};
    while (!stack.empty()) {
      const auto [samples, spare, link] = stack.back();
      stack.pop_back();
      const bool may_split =
          samples.front().value < samples.back().value && samples.size() >= 2 * min_leaf_;
      const Choice choice = may_split ? search_.find(samples, random_) : Choice{};
      if (choice.gain < 0) {
        *link = add_leaf(samples);
        continue;
      }
      *link = static_cast<Link>(tree_.nodes.size());
      auto divider = search_.divider(choice);
      const std::size_t left = partition(samples, spare, divider);
      // With no missing value to learn from, one follows the median, which is encoded as 0.
      const float threshold = divider.threshold();
      const bool missing_goes_right =
          choice.meets_missing ? choice.missing_goes_right : threshold < 0;
      Node& node = tree_.nodes.emplace_back(Node{.threshold = threshold,
                                                 .feature = choice.feature,
                                                 .missing_side = missing_goes_right ? 1U : 0U,
                                                 .children = {}});
      // The left side stays in place and the right moves to the spare, so neither is copied back.
      stack.push_back({{spare, samples.size() - left}, samples.data() + left, &node.children[1]});
      stack.push_back({samples.first(left), spare + (samples.size() - left), &node.children[0]});
    }
    tree_.nodes.shrink_to_fit();
    return std::move(tree_);
  }

private:
  struct Pending {
    std::span<Sample> samples;
    Sample* spare;  ///< Room for as many again.
    Link* link;
  };

  /// Stable, and without a branch. Gives the number on the left.
  template <class Divider>
  static std::size_t partition(std::span<Sample> samples, Sample* right, Divider& divider) {
    std::size_t left = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const bool goes_left = divider.goes_left(samples[i]);
      samples[left] = right[i - left] = samples[i];
      left += goes_left ? 1 : 0;
    }
    return left;
  }

  Link add_leaf(std::span<const Sample> samples) {
    if (samples.front().value == samples.back().value) {
      return ~static_cast<Link>(samples.front().rank);
    }
    float total = 0;
    for (const Sample& sample : samples) total += sample.weight;
    for (const Sample& sample : samples) {
      if (&sample == samples.data() || sample.rank != tree_.shares.back().rank) {
        tree_.shares.push_back({sample.rank, 0});
      }
      tree_.shares.back().share += sample.weight / total;
    }
    tree_.leaf_starts.push_back(static_cast<std::uint32_t>(tree_.shares.size()));
    return ~static_cast<Link>(levels_ + tree_.leaf_starts.size() - 2);
  }

  std::size_t levels_;
  std::size_t min_leaf_;
  Random random_;
  Search search_;
  std::vector<Sample> samples_;
  std::vector<Sample> spare_;
  Tree tree_;
};

template <template <bool> class Search>
Tree grow_with(const TrainingSet& set, const Target& target, const ForestOptions& options,
               std::uint64_t seed) {
  return target.cumulative() ? Grower<Search<true>>(set, target, options, seed).grow()
                             : Grower<Search<false>>(set, target, options, seed).grow();
}

}  // namespace

Tree grow_tree(const TrainingSet& set, const Target& target, const ForestOptions& options,
               std::uint64_t seed) {
  return options.splits == Splits::best ? grow_with<BestSplits>(set, target, options, seed)
                                        : grow_with<RandomSplits>(set, target, options, seed);
}

}  // namespace ordkit::trees

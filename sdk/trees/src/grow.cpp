#include "grow.hpp"

#include <deque>

#include "best_splits.hpp"
#include "level_bounds.hpp"
#include "random_splits.hpp"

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
      : features_(set.features),
        levels_(set.levels),
        min_leaf_(options.min_leaf),
        random_(seed),
        search_(set, options),
        samples_(draw_samples(set, target, options.splits == Splits::best, random_)),
        spare_(samples_.size()) {}

  ForestTree grow(const Context& context) && {
    constexpr std::size_t long_pass = 20'000;
    Tree& tree = grown_.tree;
    // Reserved in full, so that the links which wait on the stack stay where they are.
    tree.nodes.reserve(samples_.size());
    std::vector<Pending> stack{{samples_, spare_.data(), &tree.root, nullptr}};
    while (!stack.empty()) {
      const auto [samples, spare, link, bounds] = stack.back();
      stack.pop_back();
      if (samples.size() > long_pass) context.check_cancelled();
      const bool may_split =
          samples.front().value < samples.back().value && samples.size() >= 2 * min_leaf_;
      const Choice choice = may_split ? choose(samples) : Choice{};
      if (choice.gain < 0) {
        *link =
            bounds != nullptr ? add_bounded_leaf(bounds->exceedance(samples)) : add_leaf(samples);
        continue;
      }
      *link = static_cast<Link>(tree.nodes.size());
      auto divider = search_.divider(choice);
      const std::size_t left = partition(samples, spare, divider);
      const std::span right(spare, samples.size() - left);
      const auto [left_bounds, right_bounds] =
          bounds_below(bounds, samples.first(left), right, choice.feature);
      // With no missing value to learn from, one follows the median, which is encoded as 0.
      const float threshold = divider.threshold();
      const bool missing_goes_right =
          choice.meets_missing ? choice.missing_goes_right : threshold < 0;
      Node& node = tree.nodes.emplace_back(
          Node::at_threshold(choice.feature, threshold, missing_goes_right));
      // The left side stays in place and the right moves to the spare, so neither is copied back.
      stack.push_back({right, samples.data() + left, &node.children[1], right_bounds});
      stack.push_back(
          {samples.first(left), spare + (samples.size() - left), &node.children[0], left_bounds});
    }
    tree.nodes.shrink_to_fit();
    return std::move(grown_);
  }

private:
  struct Pending {
    std::span<Sample> samples;
    Sample* spare;  ///< Room for as many again.
    Link* link;
    const LevelBounds* bounds;  ///< Null until a monotone feature is split.
  };

  /// A monotone feature whose split goes the wrong way is barred, and the search is made again.
  Choice choose(std::span<const Sample> samples) {
    search_.draw().allow_all();
    while (true) {
      const Choice choice = search_.find(samples, random_);
      if (choice.gain < 0 || features_[choice.feature].direction == 0 ||
          rise_of(samples, choice) * static_cast<float>(features_[choice.feature].direction) >= 0) {
        return choice;
      }
      search_.draw().bar(choice.feature);
    }
  }

  /// The mean on the right, less that on the left.
  [[nodiscard]] float rise_of(std::span<const Sample> samples, const Choice& choice) const {
    auto divider = search_.divider(choice);
    std::array<float, 2> weights{};
    std::array<float, 2> sums{};
    for (const Sample& sample : samples) {
      const std::size_t side = divider.goes_left(sample) ? 0 : 1;
      weights[side] += sample.weight;
      sums[side] += sample.weight * sample.value;
    }
    return sums[1] / weights[1] - sums[0] / weights[0];
  }

  /// On a monotone feature, one distribution parts all that lies below the two sides.
  std::pair<const LevelBounds*, const LevelBounds*> bounds_below(const LevelBounds* bounds,
                                                                 std::span<const Sample> left,
                                                                 std::span<const Sample> right,
                                                                 std::uint32_t feature) {
    const int direction = features_[feature].direction;
    if (direction == 0) return {bounds, bounds};
    LevelBounds& lower = bounds_.emplace_back(bounds != nullptr ? *bounds : LevelBounds(levels_));
    LevelBounds& upper = bounds_.emplace_back(lower);
    lower.high = upper.low = direction > 0 ? lower.divide(left, right) : lower.divide(right, left);
    return direction > 0 ? std::pair(&lower, &upper) : std::pair(&upper, &lower);
  }

  Link add_bounded_leaf(const std::vector<float>& exceedance) {
    float above = 1;
    for (std::uint32_t rank = 0; rank < levels_; ++rank) {
      const float next = rank < exceedance.size() ? exceedance[rank] : 0;
      if (above - next == 1) return ~static_cast<Link>(rank);
      if (above > next) grown_.shares.push_back({rank, above - next});
      above = next;
    }
    return end_mixed_leaf();
  }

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
      if (&sample == samples.data() || sample.rank != grown_.shares.back().rank) {
        grown_.shares.push_back({sample.rank, 0});
      }
      grown_.shares.back().share += sample.weight / total;
    }
    return end_mixed_leaf();
  }

  Link end_mixed_leaf() {
    grown_.leaf_starts.push_back(static_cast<std::uint32_t>(grown_.shares.size()));
    return ~static_cast<Link>(levels_ + grown_.leaf_starts.size() - 2);
  }

  const std::vector<Feature>& features_;
  std::size_t levels_;
  std::size_t min_leaf_;
  Random random_;
  Search search_;
  std::vector<Sample> samples_;
  std::vector<Sample> spare_;
  std::deque<LevelBounds> bounds_;
  ForestTree grown_;
};

template <template <bool> class Search>
ForestTree grow_with(const TrainingSet& set, const Target& target, const ForestOptions& options,
                     std::uint64_t seed, const Context& context) {
  return target.cumulative() ? Grower<Search<true>>(set, target, options, seed).grow(context)
                             : Grower<Search<false>>(set, target, options, seed).grow(context);
}

}  // namespace

ForestTree grow_tree(const TrainingSet& set, const Target& target, const ForestOptions& options,
                     std::uint64_t seed, const Context& context) {
  return options.splits == Splits::best
             ? grow_with<BestSplits>(set, target, options, seed, context)
             : grow_with<RandomSplits>(set, target, options, seed, context);
}

}  // namespace ordkit::trees

// The best threshold of each drawn feature (Breiman, 2001), from a histogram of the node.
//
// In a small node, a bit marks each bin that is filled. Walking the bits visits those bins in
// order, so a node of any size takes time in proportion to its rows, and nothing is sorted.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "common/trees/split.hpp"
#include "common/trees/training_set.hpp"

namespace ordkit::trees {

/// One value for each row.
class MeanHistogram {
public:
  explicit MeanHistogram(std::size_t /*levels*/) : sums_(max_bins) {}

  /// Gives the node's weight.
  float start_node(std::span<const Sample> samples) {
    float weight = 0;
    float sum = 0;
    for (const Sample& sample : samples) {
      weight += sample.weight;
      sum += sample.weight * sample.value;
    }
    mean_ = sum / weight;
    return weight;
  }
  void start_feature() { left_ = 0; }
  void add(std::size_t bin, const Sample& sample) {
    sums_[bin] += sample.weight * (sample.value - mean_);
  }

  /// Empties a bin into the left side. Gives the square of that side's excess over its fair share.
  float move_left(std::size_t bin, float /*left_weight*/) {
    left_ += std::exchange(sums_[bin], 0);
    return left_ * left_;
  }

private:
  std::vector<float> sums_;
  float mean_ = 0;
  float left_ = 0;
};

/// All the indicators 1[y > k] for each row.
class CumulativeHistogram {
public:
  explicit CumulativeHistogram(std::size_t levels)
      : levels_(levels), weights_(max_bins * levels), shares_(levels), left_(levels) {}

  float start_node(std::span<const Sample> samples) {
    lowest_ = samples.front().rank;
    end_ = samples.back().rank + 1;
    std::fill(&shares_[lowest_], shares_.data() + end_, 0.0F);
    float weight = 0;
    for (const Sample& sample : samples) {
      shares_[sample.rank] += sample.weight;
      weight += sample.weight;
    }
    for (std::size_t k = lowest_; k < end_; ++k) shares_[k] /= weight;
    return weight;
  }
  void start_feature() { std::fill(&left_[lowest_], left_.data() + end_, 0.0F); }
  void add(std::size_t bin, const Sample& sample) {
    weights_[bin * levels_ + sample.rank] += sample.weight;
  }

  float move_left(std::size_t bin, float left_weight) {
    float excess = 0;
    float squares = 0;
    for (std::size_t k = lowest_; k < end_; ++k) {
      left_[k] += std::exchange(weights_[bin * levels_ + k], 0);
      excess += left_[k] - left_weight * shares_[k];
      squares += excess * excess;
    }
    return squares;
  }

private:
  std::size_t levels_;
  std::size_t lowest_ = 0;
  std::size_t end_ = 0;
  std::vector<float> weights_, shares_, left_;
};

template <class Histogram>
class BestSplits {
public:
  BestSplits(const TrainingSet& set, const Target& /*target*/, const ForestOptions& options)
      : set_(set),
        min_leaf_(options.min_leaf),
        draw_(set.columns, options),
        histogram_(set.levels) {}

  Choice find(std::span<const Sample> samples, Random& random) {
    const float weight = histogram_.start_node(samples);
    Choice best;
    draw_.each(random, [&](std::uint32_t feature) {
      const BinnedColumn& column = set_.binned[feature];
      const std::size_t filled = samples.size() > column.lowest.size() / 2
                                     ? fill_dense(column, samples)
                                     : fill_sparse(column, samples);
      scan(feature, filled, weight, samples.size(), best);
      return filled > 1;
    });
    return best;
  }

  [[nodiscard]] auto goes_left(const Choice& choice) const {
    return [bins = set_.binned[choice.feature].bins.data(),
            last = choice.last_bin](const Sample& sample) { return bins[sample.row] <= last; };
  }

private:
  struct Mass {
    float weight = 0;
    std::uint32_t rows = 0;
  };

  std::uint32_t add(const BinnedColumn& column, const Sample sample) {
    const std::uint32_t bin = column.bins[sample.row];
    masses_[bin].weight += sample.weight;
    ++masses_[bin].rows;
    histogram_.add(bin, sample);
    return bin;
  }

  /// Lists the bins that the samples fill in `filled_`, in order, and gives their number.
  std::size_t fill_dense(const BinnedColumn& column, std::span<const Sample> samples) {
    for (const Sample& sample : samples) add(column, sample);
    std::size_t count = 0;
    for (std::uint32_t bin = 0; bin < column.lowest.size(); ++bin) {
      filled_[count] = bin;
      count += masses_[bin].rows > 0 ? 1 : 0;
    }
    return count;
  }

  /// The same, without looking at the empty bins.
  std::size_t fill_sparse(const BinnedColumn& column, std::span<const Sample> samples) {
    std::uint32_t words = 0;
    for (const Sample& sample : samples) {
      const std::uint32_t bin = add(column, sample);
      marks_[bin / 64] |= std::uint64_t{1} << (bin % 64);
      words |= 1U << (bin / 64);
    }
    std::size_t count = 0;
    while (words != 0) {
      const auto word = static_cast<std::uint32_t>(std::countr_zero(words));
      const std::uint64_t bits = marks_[word];
      filled_[count++] = 64 * word + static_cast<std::uint32_t>(std::countr_zero(bits));
      marks_[word] = bits & (bits - 1);
      words ^= static_cast<std::uint32_t>((bits & (bits - 1)) == 0) << word;
    }
    return count;
  }

  /// Leaves the histogram empty.
  void scan(std::uint32_t feature, std::size_t filled, float weight, std::size_t rows,
            Choice& best) {
    histogram_.start_feature();
    Mass left;
    // Gains are not negative, so their bits order as they do; the place rides along below them.
    std::uint64_t top = 0;
    for (std::size_t i = 0; i < filled; ++i) {
      const Mass mass = std::exchange(masses_[filled_[i]], {});
      left = {left.weight + mass.weight, left.rows + mass.rows};
      const float gain = histogram_.move_left(filled_[i], left.weight) /
                         std::max(left.weight * (weight - left.weight), least_weight);
      const bool allowed = std::min<std::size_t>(left.rows, rows - left.rows) >= min_leaf_;
      top = std::max(
          top, (std::uint64_t{std::bit_cast<std::uint32_t>(gain)} << 32U | (i + 1)) * allowed);
    }
    const auto gain = std::bit_cast<float>(static_cast<std::uint32_t>(top >> 32U));
    if (top == 0 || gain <= best.gain) return;

    const std::size_t first_right = top & 0xffff'ffffU;
    const float below = set_.binned[feature].highest[filled_[first_right - 1]];
    const float above = set_.binned[feature].lowest[filled_[first_right]];
    const float middle = (below + above) / 2;
    best = {.gain = gain,
            .feature = feature,
            .threshold = middle < above ? middle : below,
            .last_bin = filled_[first_right - 1]};
  }

  const TrainingSet& set_;
  std::size_t min_leaf_;
  FeatureDraw draw_;
  Histogram histogram_;
  std::array<Mass, max_bins> masses_{};
  std::array<std::uint64_t, max_bins / 64> marks_{};
  std::array<std::uint32_t, max_bins> filled_{};
};

}  // namespace ordkit::trees

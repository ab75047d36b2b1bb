// Scores every threshold of a binned column in a large node.
//
// Each lane of a vector owns one run of consecutive bins, so the sums from the left advance in all
// runs at once, and no step moves a number between lanes.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "gains.hpp"

namespace ordkit::trees {

template <bool Cumulative>
class Histogram {
public:
  explicit Histogram(float min_leaf) : min_leaf_(min_leaf) {}

  void start_node(std::span<const Sample> samples) {
    float weight = 0;
    float sum = 0;
    for (const Sample& sample : samples) {
      weight += sample.weight;
      sum += sample.weight * sample.value;
    }
    samples_ = samples;
    weight_ = weight;
    mean_ = sum / weight;
  }

  /// Calls `take(gains, last_bins)` for all splits, a vector at a time.
  template <class Take>
  void score(const BinnedColumn& column, const Take& take) {
    slots_ = column.slots.data();
    run_ = column.run;
    fill();
    if constexpr (Cumulative) add_up_squares();

    const std::int32_t highest = highest_bin();
    const bool counts = min_leaf_ > 1;
    FromLeft weights = from_left(weights_);
    FromLeft parts = Cumulative ? FromLeft{} : from_left(parts_);
    FromLeft rows = counts ? from_left(rows_) : FromLeft{};
    simd::Ints last = first_bins();
    for (std::size_t step = 0; step < run_; ++step, last += 1) {
      const Floats left_weight = weights.next();
      const Floats excess = Cumulative ? Floats{} : parts.next();
      Floats gains = gain_of(Cumulative ? squares_[step] : excess * excess, left_weight, weight_);
      gains = left_weight > 0 && last < highest ? gains : simd::all(not_allowed);
      take(counts ? if_leaves_allow(gains, rows.next(), samples_.size(), min_leaf_) : gains, last);
    }
  }

private:
  using Sums = std::array<float, max_bins>;

  /// For each step along the runs, the sum of all bins up to it.
  struct FromLeft {
    const float* bins;
    Floats total;

    Floats next() { return total += simd::load(std::exchange(bins, bins + simd::lanes)); }
  };

  [[nodiscard]] FromLeft from_left(const Sums& sums) const {
    FromLeft each_run{.bins = sums.data(), .total = {}};
    for (std::size_t step = 0; step < run_; ++step) each_run.next();
    return {.bins = sums.data(), .total = simd::sums_before(each_run.total)};
  }

  [[nodiscard]] simd::Ints first_bins() const {
    return simd::lane_numbers() * static_cast<std::int32_t>(run_);
  }

  [[nodiscard]] std::int32_t highest_bin() const {
    simd::Ints highest{};
    simd::Ints bins = first_bins();
    for (std::size_t step = 0; step < run_; ++step, bins += 1) {
      highest = simd::load(&weights_[step * simd::lanes]) > 0 ? bins : highest;
    }
    return simd::largest(highest);
  }

  void clear(Sums& sums) const { std::fill_n(sums.begin(), run_ * simd::lanes, 0.0F); }

  void fill() {
    clear(weights_);
    clear(parts_);
    const float mean = mean_;
    for (const Sample& sample : samples_) {
      const std::size_t slot = slots_[sample.row];
      const float weight = sample.weight;
      if constexpr (!Cumulative) parts_[slot] += weight * (sample.value - mean);
      weights_[slot] += weight;
    }
    if (min_leaf_ == 1) return;
    clear(rows_);
    for (const Sample& sample : samples_) ++rows_[slots_[sample.row]];
  }

  /// Samples come in order of rank, so `parts_` holds an indicator's sums wherever the rank rises.
  void add_up_squares() {
    std::fill_n(squares_.begin(), run_, Floats{});
    const FromLeft all_weights = from_left(weights_);
    float below = 0;
    for (std::size_t i = 0; i + 1 < samples_.size(); ++i) {
      parts_[slots_[samples_[i].row]] += samples_[i].weight;
      below += samples_[i].weight;
      const auto rise = static_cast<float>(samples_[i + 1].rank - samples_[i].rank);
      if (rise == 0) continue;
      const float share = below / weight_;
      FromLeft weights = all_weights;
      FromLeft parts = from_left(parts_);
      for (Floats& squares : std::span(squares_).first(run_)) {
        const Floats excess = parts.next() - share * weights.next();
        squares += rise * excess * excess;
      }
    }
  }

  alignas(Floats) Sums weights_{}, parts_{}, rows_{};
  std::array<Floats, max_bins / simd::lanes> squares_{};
  std::span<const Sample> samples_;
  const std::uint16_t* slots_ = nullptr;
  std::size_t run_ = 1;
  float min_leaf_;
  float weight_ = 0;
  float mean_ = 0;
};

}  // namespace ordkit::trees

// How much splits of a node reduce the squared error, for a vector of splits at a time.
//
// For a target with sum T in the node and L on the left, the gain is proportional to
// (L - T W_left / W)^2 / (W_left W_right), where W is a weight. Cumulative targets add up the
// squares over the levels.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "ordkit/trees/training_set.hpp"

namespace ordkit::trees {

using simd::Floats;

/// Keeps a sum that rounding has emptied from dividing by zero.
inline constexpr float least_weight = 1e-18F;
inline constexpr float not_allowed = -1;

inline Floats gain_of(Floats squares, Floats left_weight, float weight) {
  return squares / simd::max(left_weight * (weight - left_weight), simd::all(least_weight));
}

inline Floats if_leaves_allow(Floats gains, Floats left_rows, std::size_t rows, float min_leaf) {
  const Floats smaller_side = simd::min(left_rows, static_cast<float>(rows) - left_rows);
  return smaller_side >= min_leaf ? gains : simd::all(not_allowed);
}

/// One pass over the node. `goes_left(i)` compares sample i with each split. As samples come in
/// order of rank, the running weights are the cumulative sums wherever the rank steps up.
template <bool Cumulative, class Test>
Floats score_splits(std::span<const Sample> samples, float min_leaf, const Test& goes_left) {
  Floats left_weight{};
  Floats left_rows{};
  // NOLINTBEGIN(misc-const-correctness): each kind of target changes only its own sums
  Floats left{};
  Floats left_squared{};
  Floats left_by_total{};
  std::uint32_t rank = samples[0].rank;
  // NOLINTEND(misc-const-correctness)
  float weight = 0;
  float total = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Sample& sample = samples[i];
    const Floats is_left = goes_left(i) ? simd::all(1) : Floats{};
    if constexpr (Cumulative) {
      const auto steps = static_cast<float>(sample.rank - std::exchange(rank, sample.rank));
      left_squared += steps * left_weight * left_weight;
      left_by_total += steps * weight * left_weight;
      total += steps * weight * weight;
    } else {
      const float part = sample.weight * (sample.value - samples[0].value);
      left += part * is_left;
      total += part;
    }
    left_weight += sample.weight * is_left;
    left_rows += is_left;
    weight += sample.weight;
  }
  const Floats share = left_weight * (1 / weight);
  const Floats excess = left - share * total;
  const Floats squares =
      Cumulative ? simd::abs(left_squared - 2 * share * left_by_total + share * share * total)
                 : excess * excess;
  return if_leaves_allow(gain_of(squares, left_weight, weight), left_rows, samples.size(),
                         min_leaf);
}

}  // namespace ordkit::trees

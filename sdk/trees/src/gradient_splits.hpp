// The best split of a node, from its histogram of gradients (Chen and Guestrin, 2016).
//
// With sums G and H of the gradients and curvatures, a leaf takes the step w = -G / (H + l2), and
// gains -(2 G w + (H + l2) w^2), which is G^2 / (H + l2) unless a bound holds w back. Outputs add
// their gains.
#pragma once

#include <algorithm>
#include <limits>

#include "gradient_sums.hpp"

namespace ordkit::trees {

struct LeafRule {
  std::size_t outputs = 1;
  float gradient_unit = 1;  ///< What 1 stands for in the sums.
  float curvature_unit = 1;
  float l2 = 0;
  float min_weight = 0;
};

/// What monotone features above a node allow its steps to be.
template <std::size_t Outputs>
struct StepBounds {
  StepBounds() {
    low.fill(std::numeric_limits<float>::lowest());
    high.fill(std::numeric_limits<float>::max());
  }

  [[nodiscard]] float step(const GradientSums<Outputs>& sums, std::size_t k,
                           const LeafRule& rule) const {
    const float free = -rule.gradient_unit * static_cast<float>(sums.gradient(k)) /
                       (rule.curvature_unit * static_cast<float>(sums.curvature(k)) + rule.l2);
    return std::min(std::max(free, low[k]), high[k]);
  }

  std::array<float, Outputs> low{}, high{};
  bool is_bounded = false;
};

template <std::size_t Outputs>
struct GradientSplit {
  float gain = 0;  ///< 0 if there is no split.
  std::uint32_t feature = 0;
  GradientSums<Outputs> left{};
  std::array<std::uint8_t, 256> goes_right{};  ///< By byte.
  std::size_t last_left_byte = 0;              ///< Of a number.
};

template <std::size_t Outputs>
class GradientSplits {
public:
  using Sums = GradientSums<Outputs>;

  // NOLINTNEXTLINE(*-member-init): `list_candidates` fills what is read, and clearing would be slow
  GradientSplits(const BinnedRows& table, const LeafRule& rule, const Sums* histogram,
                 const Sums& total, const StepBounds<Outputs>& bounds)
      : table_(table), rule_(rule), histogram_(histogram), total_(total), bounds_(bounds) {
    for (std::size_t k = 0; k < rule.outputs; ++k) {
      const Side whole =
          side_of(simd::Ints{} + total.gradient(k), simd::Ints{} + total.curvature(k));
      unsplit_[k] = gain_at(whole, step_of(whole, k))[0];
      unsplit_gain_ += unsplit_[k];
    }
    // Less than this is rounding.
    best_.gain = unsplit_gain_ + 1e-5F * std::abs(unsplit_gain_) + 1e-9F;
  }

  void offer(std::uint32_t feature) {
    list_candidates(feature);
    const Sums& missing = histogram_[table_.starts[feature]];
    const bool is_free = !bounds_.is_bounded && table_.features[feature].direction == 0;
    for (const bool missing_goes_left : {false, true}) {
      if (missing_goes_left && !missing.has_rows()) break;
      is_free ? score<false>(feature, missing_goes_left) : score<true>(feature, missing_goes_left);
    }
  }

  [[nodiscard]] GradientSplit<Outputs> best() {
    if (!best_.is_found) return {};
    GradientSplit<Outputs> split{.gain = best_.gain - unsplit_gain_, .feature = best_.feature};
    list_candidates(best_.feature);
    const Sums* const bins = histogram_ + table_.starts[best_.feature];
    for (std::size_t i = 1; i <= best_.candidate; ++i) split.left += bins[bytes_[i]];
    if (best_.missing_goes_left) split.left += bins[0];
    // Missing values and categories that this node lacks go to the side with more curvature.
    const bool is_right_larger =
        split.left.curvature(0) < total_.curvature(0) - split.left.curvature(0);
    if (table_.features[best_.feature].has_few_categories) {
      split.goes_right.fill(is_right_larger ? 1 : 0);
      for (std::size_t i = 1; i < count_; ++i) {
        split.goes_right[bytes_[i]] = i > best_.candidate ? 1 : 0;
      }
      return split;
    }
    split.last_left_byte = last_left_byte();
    std::fill(split.goes_right.begin() + 1 + split.last_left_byte, split.goes_right.end(), 1);
    split.goes_right[0] = bins[0].has_rows() ? !best_.missing_goes_left : is_right_larger;
    return split;
  }

private:
  using Floats = simd::Floats;
  static constexpr std::size_t room = 256 + simd::lanes;

  struct Side {
    Floats gradient, curvature;  ///< The second with the penalty.
  };

  struct Leader {
    float gain = 0;
    std::uint32_t feature = 0;
    std::size_t candidate = 0;
    bool missing_goes_left = false;
    bool is_found = false;
  };

  /// Candidate i has the first i of the bins with rows on its left. Categories are put in the order
  /// of their steps, in which the best subset comes first (Fisher, 1958).
  void list_candidates(std::uint32_t feature) {
    const Sums* const bins = histogram_ + table_.starts[feature];
    std::size_t count = 1;
    for (std::size_t byte = 1, last = table_.bins[feature].size(); byte <= last; ++byte) {
      bytes_[count] = static_cast<std::uint32_t>(byte);
      count += bins[byte].has_rows() ? 1 : 0;
    }
    count_ = count;
    if (table_.features[feature].has_few_categories) sort_categories(bins);
    Sums left{};
    for (std::size_t lane = 0; lane < 2 * Outputs; ++lane) lefts_[lane][0] = 0;
    for (std::size_t i = 1; i < count; ++i) {
      left += bins[bytes_[i]];
      for (std::size_t lane = 0; lane < 2 * Outputs; ++lane) lefts_[lane][i] = left.lanes[lane];
    }
    for (auto& lane : lefts_) std::fill_n(&lane[count], simd::lanes, 0);
  }

  void sort_categories(const Sums* bins) {
    std::array<float, 256> steps;  // NOLINT(*-member-init): only the listed bytes are read
    const std::span listed = std::span(bytes_).subspan(1, count_ - 1);
    for (const std::uint32_t byte : listed) {
      float gradient = 0;
      float curvature = 0;
      for (std::size_t k = 0; k < rule_.outputs; ++k) {
        gradient += static_cast<float>(bins[byte].gradient(k));
        curvature += static_cast<float>(bins[byte].curvature(k));
      }
      steps[byte] = -gradient / (rule_.curvature_unit * curvature + rule_.l2);
    }
    std::ranges::sort(listed, {}, [&](std::uint32_t byte) { return std::pair(steps[byte], byte); });
  }

  [[nodiscard]] Side side_of(simd::Ints gradient, simd::Ints curvature) const {
    return {__builtin_convertvector(gradient, Floats) * rule_.gradient_unit,
            __builtin_convertvector(curvature, Floats) * rule_.curvature_unit + rule_.l2};
  }
  [[nodiscard]] Floats step_of(const Side& side, std::size_t k) const {
    return simd::min(simd::max(-side.gradient / side.curvature, simd::all(bounds_.low[k])),
                     simd::all(bounds_.high[k]));
  }
  static Floats gain_at(const Side& side, Floats step) {
    return -step * (2 * side.gradient + side.curvature * step);
  }

  template <bool IsBounded>
  void score(std::uint32_t feature, bool missing_goes_left) {
    const Sums extra = missing_goes_left ? histogram_[table_.starts[feature]] : Sums{};
    const auto direction = static_cast<float>(table_.features[feature].direction);
    const float least = rule_.min_weight + static_cast<float>(rule_.outputs) * rule_.l2;
    for (std::size_t first = 0; first < count_; first += simd::lanes) {
      Floats gains{};
      Floats left_weight{};
      Floats right_weight{};
      for (std::size_t k = 0; k < std::min(Outputs, rule_.outputs); ++k) {
        const simd::Ints gradient = simd::load(&lefts_[Outputs + k][first]) + extra.gradient(k);
        const simd::Ints curvature = simd::load(&lefts_[k][first]) + extra.curvature(k);
        const Side left = side_of(gradient, curvature);
        const Side right = side_of(total_.gradient(k) - gradient, total_.curvature(k) - curvature);
        left_weight += left.curvature;
        right_weight += right.curvature;
        if constexpr (IsBounded) {
          const Floats left_step = step_of(left, k);
          const Floats right_step = step_of(right, k);
          // An output that would go the wrong way takes one step on both sides.
          gains += direction * (right_step - left_step) >= 0
                       ? gain_at(left, left_step) + gain_at(right, right_step)
                       : simd::all(unsplit_[k]);
        } else {
          gains += (left.gradient * left.gradient * right.curvature +
                    right.gradient * right.gradient * left.curvature) /
                   (left.curvature * right.curvature);
        }
      }
      if (simd::lanes_at_most(gains, simd::all(best_.gain)) == (1U << simd::lanes) - 1) continue;
      const simd::Ints left_rows = simd::load(&lefts_[0][first]) + extra.curvature(0);
      const simd::Ints is_allowed =
          simd::min(left_weight, right_weight) >= least && left_rows > 0 &&
          left_rows < total_.curvature(0) &&
          simd::lane_numbers() < static_cast<std::int32_t>(count_ - first);
      gains = is_allowed ? gains : simd::all(best_.gain);
      const float gain = simd::largest(gains);
      if (!(gain > best_.gain)) continue;
      const auto lane =
          static_cast<std::size_t>(std::countr_zero(simd::lanes_at_most(simd::all(gain), gains)));
      best_ = {gain, feature, first + lane, missing_goes_left, true};
    }
  }

  /// In the middle of any bins that have no rows here.
  [[nodiscard]] std::size_t last_left_byte() const {
    if (best_.candidate == 0) return 0;
    if (best_.candidate + 1 == count_) return table_.bins[best_.feature].size();
    return (bytes_[best_.candidate] + bytes_[best_.candidate + 1] - 1) / 2;
  }

  const BinnedRows& table_;
  LeafRule rule_;
  const Sums* histogram_;
  Sums total_;
  const StepBounds<Outputs>& bounds_;
  std::array<float, Outputs> unsplit_{};
  float unsplit_gain_ = 0;
  Leader best_;
  std::size_t count_ = 0;
  std::array<std::uint32_t, room> bytes_;
  alignas(Floats) std::array<std::array<std::int32_t, room>, 2 * Outputs> lefts_;  ///< By lane.
};

}  // namespace ordkit::trees

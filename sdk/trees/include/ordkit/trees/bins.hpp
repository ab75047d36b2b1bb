// A column's values in bins, which is how every exact split search sees them.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/sdk/encoded_rows.hpp"
#include "ordkit/simd/simd.hpp"

namespace ordkit::trees {

/// What trees need to know of an encoded column.
struct Feature {
  bool has_few_categories = false;  ///< It can be split into any two sets of them.
  int direction = 0;                ///< 1 if the prediction must not fall as it rises, or -1.
};

std::vector<Feature> features_of(const EncodedRows& encoded, const Dataset& data);

struct Bins {
  /// Each distinct value gets a bin if they are few enough; otherwise bins hold about equal counts.
  /// Missing values get none.
  static Bins of(std::span<const float> values, std::size_t most);

  [[nodiscard]] std::size_t size() const { return lowest.size(); }
  /// Midway between two bins' nearest values.
  [[nodiscard]] float threshold(std::size_t below, std::size_t above) const {
    const float middle = (highest[below] + lowest[above]) / 2;
    return middle < lowest[above] ? middle : highest[below];
  }

  std::vector<float> lowest{}, highest{};
  bool has_missing = false;
};

/// Finds a value's place among a few thresholds, in two steps of 16 comparisons.
class Thresholds {
public:
  static constexpr std::size_t most = 255;

  explicit Thresholds(std::span<const float> increasing);

  /// How many thresholds lie below `value`. Unspecified for NaN.
  [[nodiscard]] std::uint8_t count_below(float value) const {
    const std::size_t first = run * (below(value, pivots_.data()) % run);
    return static_cast<std::uint8_t>(first + below(value, &all_[first]));
  }

  /// The same for each of `values`, which fill whole vectors.
  void count_below(std::span<const float> values, std::int32_t* counts) const;

private:
  static constexpr std::size_t run = 16;

  static std::size_t below(float value, const float* thresholds) {
    unsigned at_most = 1U << run;
    for (std::size_t i = 0; i < run; i += simd::lanes) {
      at_most |= simd::lanes_at_most(simd::all(value), simd::load(thresholds + i)) << i;
    }
    return static_cast<std::size_t>(std::countr_zero(at_most));
  }

  alignas(64) std::array<float, run * run> all_{};
  std::array<float, run> pivots_{};
  std::size_t count_;
};

}  // namespace ordkit::trees

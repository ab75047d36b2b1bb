#include "ordkit/trees/bins.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace ordkit::trees {
namespace {

/// Without the missing values. A radix sort, since comparing would take a third of a short fit.
std::vector<float> sorted_values(std::span<const float> values) {
  constexpr unsigned digit_bits = 11;
  std::vector<float> sorted;
  sorted.reserve(values.size());
  std::ranges::copy_if(values, std::back_inserter(sorted),
                       [](float value) { return !std::isnan(value); });
  std::vector<float> spare(sorted.size());
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    const auto digit = [&](float value) {
      // Negative numbers go first, and in reverse.
      const auto bits = std::bit_cast<std::uint32_t>(value);
      return ((bits ^ ((0U - (bits >> 31U)) | 0x80000000U)) >> shift) % (1U << digit_bits);
    };
    std::array<std::uint32_t, 1U << digit_bits> places{};
    for (const float value : sorted) ++places[digit(value)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const float value : sorted) spare[places[digit(value)]++] = value;
    sorted.swap(spare);
  }
  return sorted;
}

}  // namespace

std::vector<Feature> features_of(const EncodedRows& encoded, const Dataset& data) {
  std::vector<Feature> features(encoded.encoder().width());
  for (const InputInfo& input : encoded.describe()) {
    features[input.input] = {input.type == InputInfo::Type::order, data.direction(input.column)};
  }
  return features;
}

Bins Bins::of(std::span<const float> values, std::size_t most) {
  const std::vector<float> sorted = sorted_values(values);
  std::size_t distinct = 1;
  for (std::size_t i = 1; i < sorted.size(); ++i) distinct += sorted[i] > sorted[i - 1] ? 1 : 0;

  Bins bins{.has_missing = sorted.size() < values.size()};
  for (std::size_t begin = 0; begin < sorted.size();) {
    const std::size_t left = most - bins.size();
    std::size_t end = begin + (distinct <= most ? 1 : (sorted.size() - begin + left - 1) / left);
    while (end < sorted.size() && sorted[end] == sorted[end - 1]) ++end;
    bins.lowest.push_back(sorted[begin]);
    bins.highest.push_back(sorted[end - 1]);
    begin = end;
  }
  return bins;
}

Thresholds::Thresholds(std::span<const float> increasing) : count_(increasing.size()) {
  all_.fill(std::numeric_limits<float>::infinity());
  std::ranges::copy(increasing, all_.begin());
  for (std::size_t i = 0; i < run; ++i) pivots_[i] = all_[run * i + run - 1];
}

void Thresholds::count_below(std::span<const float> values, std::int32_t* counts) const {
  // A search costs about as much for one value as this many comparisons do for a whole vector.
  constexpr std::size_t few = 6 * simd::lanes;
  if (count_ > few) {
    std::ranges::transform(values, counts, [&](float value) { return count_below(value); });
    return;
  }
  for (std::size_t i = 0; i < values.size(); i += simd::lanes) {
    const simd::Floats some = simd::load(&values[i]);
    simd::Ints below{};
    for (const float threshold : std::span(all_).first(count_)) below -= some > threshold;
    std::memcpy(counts + i, &below, sizeof below);
  }
}

}  // namespace ordkit::trees

// Sums of gradients and curvatures, and histograms of them.
//
// They are whole numbers, scaled so that all the rows' together fit. So any order of adding gives
// the same sums, and a node's histogram less one child's is exactly the other's.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "ordkit/trees/binned_rows.hpp"

namespace ordkit::trees {

template <std::size_t Count>
struct IntLanes {
  using Type [[gnu::vector_size(4 * Count)]] = std::int32_t;
};

template <std::size_t Outputs>
struct alignas(8 * Outputs) GradientSums {
  void operator+=(const GradientSums& other) {
    if constexpr (Outputs == 1) {
      // One instruction. A curvature is never negative, so nothing carries into the gradient.
      lanes = std::bit_cast<Lanes>(std::bit_cast<std::uint64_t>(lanes) +
                                   std::bit_cast<std::uint64_t>(other.lanes));
    } else {
      lanes += other.lanes;
    }
  }
  void operator-=(const GradientSums& other) { lanes -= other.lanes; }

  [[nodiscard]] std::int32_t gradient(std::size_t output) const { return lanes[Outputs + output]; }
  [[nodiscard]] std::int32_t curvature(std::size_t output) const { return lanes[output]; }
  /// Each row adds at least 1 to the first curvature.
  [[nodiscard]] bool has_rows() const { return curvature(0) > 0; }

  using Lanes = typename IntLanes<2 * Outputs>::Type;
  Lanes lanes;  ///< The curvatures, then the gradients.
};

template <std::size_t Outputs>
using GradientHistogram = std::vector<GradientSums<Outputs>>;

/// Adds the rows' gradients to their bins of `Count` features, from the `first` on.
template <std::size_t Outputs, std::size_t Count>
void fill_some_features(const BinnedRows& table, std::size_t first,
                        const GradientSums<Outputs>* gradients, std::span<const std::uint32_t> rows,
                        GradientSums<Outputs>* histogram) {
  const std::uint8_t* const bytes = table.by_row.data() + first;
  const std::size_t row_step = table.features.size();
  std::array<GradientSums<Outputs>*, Count> bins{};
  for (std::size_t j = 0; j < Count; ++j) bins[j] = histogram + table.starts[first + j];
  for (const std::size_t row : rows) {
    const GradientSums<Outputs> gradient = gradients[row];
    const std::uint8_t* const cells = bytes + row * row_step;
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Count; ++j) bins[j][cells[j]] += gradient;
  }
}

/// A few rows and features at a time, which keeps both in the cache.
template <std::size_t Outputs>
void fill_histogram(const BinnedRows& table, const GradientSums<Outputs>* gradients,
                    std::span<const std::uint32_t> rows, GradientSums<Outputs>* histogram) {
  constexpr std::size_t rows_at_once = 512;
  constexpr auto by_count = []<std::size_t... Less>(std::index_sequence<Less...>) {
    return std::array{fill_some_features<Outputs, Less + 1>...};
  }(std::make_index_sequence<8>());
  const std::size_t width = table.features.size();
  const std::size_t groups = (width + by_count.size() - 1) / by_count.size();
  for (std::size_t begin = 0; begin < rows.size(); begin += rows_at_once) {
    const auto some = rows.subspan(begin, std::min(rows_at_once, rows.size() - begin));
    for (std::size_t group = 0; group < groups; ++group) {
      const std::size_t first = group * width / groups;
      by_count[(group + 1) * width / groups - first - 1](table, first, gradients, some, histogram);
    }
  }
}

}  // namespace ordkit::trees

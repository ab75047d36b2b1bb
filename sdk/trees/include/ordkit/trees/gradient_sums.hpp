// Sums of gradients and curvatures, and histograms of them.
//
// They are whole numbers, scaled so that all the rows' together fit. So any order of adding gives
// the same sums, and a node's histogram less one child's is exactly the other's.
#pragma once

#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "ordkit/trees/binned_rows.hpp"

namespace ordkit::trees {

template <std::size_t Count>
struct IntLanes {
  using Type [[gnu::vector_size(4 * Count)]] = std::int32_t;
};

template <std::size_t Outputs>
struct alignas(8 * Outputs) GradientSums {
  void operator+=(const GradientSums& other) { lanes += other.lanes; }
  void operator-=(const GradientSums& other) { lanes -= other.lanes; }

  [[nodiscard]] std::int32_t gradient(std::size_t output) const { return lanes[output]; }
  [[nodiscard]] std::int32_t curvature(std::size_t output) const { return lanes[Outputs + output]; }
  /// Each row adds at least 1 to the first curvature.
  [[nodiscard]] bool has_rows() const { return curvature(0) > 0; }

  typename IntLanes<2 * Outputs>::Type lanes;
};

template <std::size_t Outputs>
using GradientHistogram = std::vector<GradientSums<Outputs>>;

/// Adds the rows' gradients to the bins of all their cells.
template <std::size_t Outputs>
void fill_histogram(const BinnedRows& table, const GradientSums<Outputs>* gradients,
                    std::span<const std::uint32_t> rows, GradientSums<Outputs>* histogram) {
  constexpr std::size_t rows_at_once = 512;
  constexpr std::size_t ahead = 16;
  const std::uint8_t* const bytes = table.by_row.data();
  const std::size_t row_step = table.row_step;
  for (std::size_t begin = 0; begin < rows.size(); begin += rows_at_once) {
    const std::size_t end = std::min(rows.size(), begin + rows_at_once);
    for (std::size_t first = 0; first < row_step; first += feature_group) {
      std::array<GradientSums<Outputs>*, feature_group> bins{};
      for (std::size_t j = 0; j < feature_group; ++j) bins[j] = histogram + table.starts[first + j];
      for (std::size_t i = begin; i < end; ++i) {
        if (first % 64 == 0) {
          const std::size_t later = rows[std::min(i + ahead, rows.size() - 1)];
          __builtin_prefetch(bytes + later * row_step + first);
          __builtin_prefetch(gradients + later);
        }
        const GradientSums<Outputs> gradient = gradients[rows[i]];
        const std::uint8_t* const cells = bytes + rows[i] * row_step + first;
#pragma GCC unroll 8
        for (std::size_t j = 0; j < feature_group; ++j) bins[j][cells[j]] += gradient;
      }
    }
  }
}

}  // namespace ordkit::trees

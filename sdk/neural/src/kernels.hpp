// The matrix operations of a small network. They pack nothing and allocate nothing, and each cell
// of a product is summed in one fixed order, so a row's result is the same in any batch.
#pragma once

#include <cstddef>
#include <utility>

#include "ordkit/simd/tile.hpp"

namespace ordkit::neural {

using simd::Floats;
using simd::lanes;

/// a (rows x depth) times b (depth x columns). Rows of b are `columns` long, in whole vectors.
struct Product {
  simd::Strided<float> a;
  const float* b;
  std::size_t rows, depth, columns;

  /// Calls `finish(row, column, cells)` with each vector of the result.
  template <class Finish>
  void each(const Finish& finish) const {
    constexpr std::size_t wide = simd::tile_vectors;
    std::size_t column = 0;
    // One row needs a wider tile, to have enough sums under way at once.
    for (; rows == 1 && column + 8 * lanes <= columns; column += 8 * lanes) {
      tile<1, 8>(0, column, finish);
    }
    for (; rows == 1 && column + 4 * lanes <= columns; column += 4 * lanes) {
      tile<1, 4>(0, column, finish);
    }
    for (; column + wide * lanes <= columns; column += wide * lanes) strip<wide>(column, finish);
    for (; column + 2 * lanes <= columns; column += 2 * lanes) strip<2>(column, finish);
    if (column < columns) strip<1>(column, finish);
  }

private:
  template <std::size_t Vectors, class Finish>
  void strip(std::size_t column, const Finish& finish) const {
    // Narrow tiles need more rows, to have enough sums under way at once.
    constexpr std::size_t tall = Vectors == 1 ? 8 : simd::tile_rows;
    std::size_t row = 0;
    for (; row + tall <= rows; row += tall) tile<tall, Vectors>(row, column, finish);
    for (; row + 2 <= rows; row += 2) tile<2, Vectors>(row, column, finish);
    if (row < rows) tile<1, Vectors>(row, column, finish);
  }

  template <std::size_t Rows, std::size_t Vectors, class Finish>
  void tile(std::size_t row, std::size_t column, const Finish& finish) const {
    simd::Tile<Rows, Vectors> sums{};
    simd::accumulate(sums, {a.cells + row * a.row_step, a.row_step, a.depth_step}, b + column,
                     columns, depth,
                     [](Floats x, Floats y, Floats sum) { return simd::multiply_add(x, y, sum); });
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < Vectors; ++v) finish(row + r, column + v * lanes, sums[r][v]);
    }
  }
};

/// a0 b0 a1 b1 ..., from lane `From` of each.
template <std::size_t From, std::size_t... Lane>
Floats interleave(Floats a, Floats b, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (From + Lane / 2 + Lane % 2 * lanes)...);
}

/// Both sides of `from` are whole vectors.
inline void transpose(const float* from, std::size_t rows, std::size_t columns, float* to) {
  constexpr auto each_lane = std::make_index_sequence<lanes>{};
  for (std::size_t i = 0; i < rows; i += lanes) {
    for (std::size_t j = 0; j < columns; j += lanes) {
      std::array<Floats, lanes> square;  // NOLINT(*-member-init): filled by the next line
#pragma GCC unroll 16
      for (std::size_t r = 0; r < lanes; ++r) square[r] = simd::load(from + (i + r) * columns + j);
      // Each perfect shuffle moves one bit of the row number into the column number.
#pragma GCC unroll 4
      for (std::size_t round = 1; round < lanes; round *= 2) {
        const auto before = square;
#pragma GCC unroll 8
        for (std::size_t r = 0; r < lanes / 2; ++r) {
          square[2 * r] = interleave<0>(before[r], before[r + lanes / 2], each_lane);
          square[2 * r + 1] = interleave<lanes / 2>(before[r], before[r + lanes / 2], each_lane);
        }
      }
#pragma GCC unroll 16
      for (std::size_t r = 0; r < lanes; ++r) simd::store(to + (j + r) * rows + i, square[r]);
    }
  }
}

}  // namespace ordkit::neural

// A block of sums that stays in registers, as at the heart of a matrix product.
#pragma once

#include <array>
#include <cstddef>

#include "ordkit/simd/simd.hpp"

namespace ordkit::simd {

// The sums take three quarters of the registers, of which AVX-512 has 32 and the others 16.
inline constexpr std::size_t tile_rows = 6;
inline constexpr std::size_t tile_vectors = lanes == 16 ? 4 : 2;

template <std::size_t Rows, std::size_t Vectors, class Vector = Floats>
using Tile = std::array<std::array<Vector, Vectors>, Rows>;

/// The left side of a product, which is read one number at a time and so can have any layout.
template <class Cell>
struct Strided {
  const Cell* cells;
  std::size_t row_step;
  std::size_t depth_step;
};

/// tile[r][v] = step(a(r, d), b(d, v), tile[r][v]) for each d in order. With `multiply_add` for the
/// step, this is a block of a matrix product.
template <std::size_t Rows, std::size_t Vectors, class Vector, class Cell, class Step>
[[gnu::always_inline]] inline void accumulate(Tile<Rows, Vectors, Vector>& tile, Strided<Cell> a,
                                              const Cell* b, std::size_t b_step, std::size_t depth,
                                              const Step& step) {
  for (std::size_t d = 0; d < depth; ++d) {
    std::array<Vector, Vectors> right;  // NOLINT(*-member-init): filled by the next line
#pragma GCC unroll 8
    for (std::size_t v = 0; v < Vectors; ++v) right[v] = load(b + d * b_step + v * lanes);
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
      const Vector left = a.cells[r * a.row_step + d * a.depth_step] - Vector{};
#pragma GCC unroll 8
      for (std::size_t v = 0; v < Vectors; ++v) tile[r][v] = step(left, right[v], tile[r][v]);
    }
  }
}

}  // namespace ordkit::simd

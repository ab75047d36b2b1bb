// Sizes past which input is refused at once, where it would otherwise exhaust time or memory.
#pragma once

#include <cstddef>

namespace ordkit::lab {

inline constexpr std::size_t max_levels = 1'000;
inline constexpr std::size_t max_columns = 10'000;
inline constexpr std::size_t max_categories = 1'000'000;  ///< In one column.
inline constexpr std::size_t max_cell_bytes = 1'000'000;
inline constexpr std::size_t max_row_bytes = 16'000'000;
/// A packed file may unpack to the greater of these bytes and that many times its size.
inline constexpr std::size_t always_unpacked_bytes = 128U << 20U;
inline constexpr std::size_t max_packing_ratio = 250;

}  // namespace ordkit::lab

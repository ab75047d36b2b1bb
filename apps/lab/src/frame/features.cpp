#include "frame/features.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace ordkit::lab {
namespace {

/// Applies to the whole pages within the bytes. If it fails, only memory or time is lost.
void advise(std::span<const std::byte> bytes, int advice) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
  if (bytes.size() < skipped + page) return;
  madvise(const_cast<std::byte*>(bytes.data()) + skipped, (bytes.size() - skipped) / page * page,
          advice);
}

void copy_rows(const Frame& frame, std::size_t begin, std::size_t end, double* cells) {
  const std::size_t width = frame.columns.size();
  for (std::size_t j = 0; j < width; ++j) {
    if (const Categories* column = frame.columns[j].categories()) {
      for (std::size_t i = begin; i < end; ++i) cells[i * width + j] = as_feature(column->codes[i]);
    } else {
      const std::span<const double> values = frame.columns[j].values();
      for (std::size_t i = begin; i < end; ++i) cells[i * width + j] = values[i];
    }
  }
}

}  // namespace

Matrix to_matrix(Frame frame, const Context& context) {
  constexpr std::size_t cells_at_once = 1U << 21U;
  constexpr std::size_t rows_in_cache = 256;
  const std::size_t width = frame.columns.size();
  const std::size_t rows_at_once = std::max(rows_in_cache, cells_at_once / (width + 1));
  std::vector<double> cells;
  cells.reserve(frame.rows() * width);
  const bool is_large = cells.capacity() > cells_at_once;
  if (is_large) advise(std::as_bytes(std::span(cells.data(), cells.capacity())), MADV_HUGEPAGE);
  for (std::size_t first = 0; first < frame.rows(); first += rows_at_once) {
    const std::size_t last = std::min(frame.rows(), first + rows_at_once);
    cells.resize(last * width);
    context.parallel_chunks(
        last - first, 16 * rows_in_cache, [&](std::size_t begin, std::size_t end) {
          for (; begin < end; begin += rows_in_cache) {
            copy_rows(frame, first + begin, first + std::min(end, begin + rows_in_cache),
                      cells.data());
          }
        });
    // This wipes the cells that have been copied.
    for (const Column& column : frame.columns) {
      if (is_large && !column.values().empty())
        advise(std::as_bytes(column.values().first(last)), MADV_DONTNEED);
    }
  }
  return {frame.rows(), width, std::move(cells)};
}

}  // namespace ordkit::lab

#include "frame/features.hpp"

#include <algorithm>
#include <functional>

#include "frame/pages.hpp"

namespace ordkit::lab {
namespace {

/// Fills the matrix's rows from `first` to `last`. Its row i is the frame's `row_of(i)`.
template <class RowOf>
void copy_rows(const Frame& frame, const RowOf& row_of, std::size_t first, std::size_t last,
               double* cells) {
  constexpr std::size_t rows_in_cache = 128;
  const std::size_t width = frame.columns.size();
  for (std::size_t begin = first; begin < last; begin += rows_in_cache) {
    const std::size_t end = std::min(last, begin + rows_in_cache);
    for (std::size_t j = 0; j < width; ++j) {
      if (const Categories* column = frame.columns[j].categories()) {
        for (std::size_t i = begin; i < end; ++i) {
          cells[i * width + j] = as_feature(column->codes[row_of(i)]);
        }
      } else {
        const std::span<const double> values = frame.columns[j].values();
        for (std::size_t i = begin; i < end; ++i) cells[i * width + j] = values[row_of(i)];
      }
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the frame is used up
Matrix to_matrix(Frame frame, const Context& context) {
  constexpr std::size_t cells_at_once = 1U << 18U;
  constexpr std::size_t worth_discarding = 1U << 22U;
  const std::size_t rows = frame.rows();
  const std::size_t width = frame.columns.size();
  const std::size_t rows_at_once = std::max<std::size_t>(cells_at_once / (width + 1), 1'024);
  const auto end_of = [&](std::size_t first) { return std::min(rows, first + rows_at_once); };
  std::vector<double> cells;
  reserve_cells(cells, rows * width);
  cells.resize(end_of(0) * width);
  double* const start = cells.data();
  for (std::size_t first = 0; first < rows; first += rows_at_once) {
    const std::size_t last = end_of(first);
    // Getting the next part's pages takes as long as filling these.
    context.parallel_for(last < rows ? 2 : 1, [&](std::size_t task) {
      if (task == 1) {
        cells.resize(end_of(last) * width);
        return;
      }
      copy_rows(frame, std::identity(), first, last, start);
      if (rows * width < worth_discarding) return;
      for (const Column& column : frame.columns) {
        if (!column.values().empty()) discard_cells(column.values().first(last));
      }
    });
  }
  return {rows, width, std::move(cells)};
}

Matrix to_matrix(const Frame& frame, std::span<const std::size_t> rows, const Context& context) {
  const std::size_t width = frame.columns.size();
  std::vector<double> cells;
  reserve_cells(cells, rows.size() * width);
  cells.resize(rows.size() * width);
  context.parallel_chunks(rows.size(), 16'384, [&](std::size_t first, std::size_t last) {
    copy_rows(frame, [&](std::size_t i) { return rows[i]; }, first, last, cells.data());
  });
  return {rows.size(), width, std::move(cells)};
}

}  // namespace ordkit::lab

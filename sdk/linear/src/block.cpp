#include "ordkit/linear/block.hpp"

#include <algorithm>
#include <array>

namespace ordkit::linear {
namespace {

/// out(j, r) += values[r] . x(inputs[j]). All the sums stay in registers, and share their loads.
template <std::size_t Count, std::size_t Values = 1>
void add_some_dots(const MatrixXd& x, const Index* inputs, const RowValues* values, double* out,
                   Index out_stride) {
  std::array<const double*, Count> columns{};
  for (std::size_t j = 0; j < Count; ++j) columns[j] = &x(0, inputs[j]);
  std::array<std::array<simd::Doubles, Count>, Values> sums{};
  for (Index i = 0; i < x.rows(); i += row_lanes) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Count; ++j) {
      const simd::Doubles cells = simd::load(columns[j] + i);
#pragma GCC unroll 8
      for (std::size_t r = 0; r < Values; ++r) sums[r][j] += cells * simd::load(&values[r][i]);
    }
  }
#pragma GCC unroll 8
  for (std::size_t r = 0; r < Values; ++r) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Count; ++j) out[j] += simd::sum(sums[r][j]);
    out += out_stride;
  }
}

/// out += X_down' diag(factors) x_input. `dots` is X_down' factors.
void add_sparse_products(const Block& block, Index input, std::span<const Index> down,
                         const RowValues& factors, const double* dots, double* out) {
  const SparseInput& sparse = block.sparse[input];
  for (std::size_t k = 0; k < down.size(); ++k) out[k] += sparse.usual * dots[k];
  for (const Index row : sparse.other_rows) {
    const double extra = factors[row] * (block.x(row, input) - sparse.usual);
    for (std::size_t k = 0; k < down.size(); ++k) out[k] += extra * block.x(row, down[k]);
  }
}

}  // namespace

void Block::note_if_sparse(Index input, double usual) {
  constexpr Index cost_of_a_lone_row = 24;  // In rows of a dense, vectorised product.
  if (cost_of_a_lone_row * (x.col(input).array() != usual).count() > size()) return;
  SparseInput found{.is_noted = true, .usual = usual};
  for (Index row = 0; row < size(); ++row) {
    if (x(row, input) != usual) found.other_rows.push_back(static_cast<std::uint16_t>(row));
  }
  sparse.resize(static_cast<std::size_t>(x.cols()));
  sparse[input] = std::move(found);
}

RowValues Block::combine(std::span<const Index> inputs, const double* slopes) const {
  RowValues sum = RowValues::Zero(size());
  for (const Index input : inputs) sum += *slopes++ * x.col(input).array();
  return sum;
}

void Block::add_dots(std::span<const Index> inputs, const RowValues& values, double* out) const {
  constexpr std::array by_count{add_some_dots<1>, add_some_dots<2>, add_some_dots<3>,
                                add_some_dots<4>, add_some_dots<5>, add_some_dots<6>};
  for (std::size_t first = 0; first < inputs.size(); first += by_count.size()) {
    const std::size_t count = std::min(inputs.size() - first, by_count.size());
    by_count[count - 1](x, &inputs[first], &values, out + first, 0);
  }
}

void Block::add_products(std::span<const Index> down, std::span<const Index> across,
                         const RowValues& factors, Triangle triangle,
                         Eigen::Ref<MatrixXd> out) const {
  constexpr std::size_t tile_height = 4;
  constexpr std::size_t tile_width = 3;
  std::array<RowValues, tile_width> values;
  const auto at = [&](std::size_t i, std::size_t j) {
    return out.data() + i + static_cast<Index>(j) * out.outerStride();
  };
  const auto top_of = [&](std::size_t j) { return triangle == Triangle::lower ? j : 0; };
  const auto is_sparse = [&](Index input) { return !sparse.empty() && sparse[input].is_noted; };
  std::vector<double> dots;
  for (std::size_t first = 0; first < across.size(); first += tile_width) {
    const std::size_t width = std::min(tile_width, across.size() - first);
    if (std::ranges::all_of(across.subspan(first, width), is_sparse)) {
      if (dots.empty()) {
        dots.resize(down.size());
        add_dots(down, factors, dots.data());
      }
      for (std::size_t j = first; j < first + width; ++j) {
        const std::size_t begin = top_of(j);
        add_sparse_products(*this, across[j], down.subspan(begin), factors, dots.data() + begin,
                            at(begin, j));
      }
      continue;
    }
    for (std::size_t r = 0; r < width; ++r) values[r] = factors * x.col(across[first + r]).array();
    // Whole tiles from the bottom up, and then what is left above them.
    std::size_t end = down.size();
    const std::size_t top = top_of(first + width - 1);
    for (; width == tile_width && end >= top + tile_height; end -= tile_height) {
      add_some_dots<tile_height, tile_width>(x, &down[end - tile_height], values.data(),
                                             at(end - tile_height, first), out.outerStride());
    }
    for (std::size_t r = 0; r < width; ++r) {
      const std::size_t begin = top_of(first + r);
      add_dots(down.subspan(begin, end - begin), values[r], at(begin, first + r));
    }
  }
}

}  // namespace ordkit::linear

#include "ordkit/linear/block.hpp"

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

}  // namespace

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
  for (std::size_t first = 0; first < across.size(); first += tile_width) {
    const std::size_t width = std::min(tile_width, across.size() - first);
    for (std::size_t r = 0; r < width; ++r) values[r] = factors * x.col(across[first + r]).array();
    // Whole tiles from the bottom up, and then what is left above them.
    std::size_t end = down.size();
    const std::size_t top = triangle == Triangle::lower ? first + width - 1 : 0;
    for (; width == tile_width && end >= top + tile_height; end -= tile_height) {
      add_some_dots<tile_height, tile_width>(x, &down[end - tile_height], values.data(),
                                             at(end - tile_height, first), out.outerStride());
    }
    for (std::size_t r = 0; r < width; ++r) {
      const std::size_t begin = triangle == Triangle::lower ? first + r : 0;
      add_dots(down.subspan(begin, end - begin), values[r], at(begin, first + r));
    }
  }
}

}  // namespace ordkit::linear

#include "ordkit/linear/block.hpp"

#include <array>

namespace ordkit::linear {
namespace {

/// The columns share each load of the values.
template <std::size_t Count>
void add_some_dots(const MatrixXd& x, const Index* inputs, const RowValues& values, double* out) {
  std::array<const double*, Count> columns{};
  for (std::size_t j = 0; j < Count; ++j) columns[j] = &x(0, inputs[j]);
  std::array<simd::Doubles, Count> sums{};
  for (Index i = 0; i < x.rows(); i += row_lanes) {
    const simd::Doubles shared = simd::load(&values[i]);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Count; ++j) sums[j] += shared * simd::load(columns[j] + i);
  }
#pragma GCC unroll 8
  for (std::size_t j = 0; j < Count; ++j) out[j] += simd::sum(sums[j]);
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
    by_count[count - 1](x, &inputs[first], values, out + first);
  }
}

}  // namespace ordkit::linear

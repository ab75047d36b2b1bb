#include "ordkit/neural/inputs.hpp"

#include <algorithm>

namespace ordkit::neural {

Inputs::Inputs(const Dataset& data, std::size_t bins) : scaler_(data) {
  constexpr std::size_t enough_rows = 10'000;
  constexpr float narrowest = 1e-6F;
  for (std::size_t j = 0; j < data.columns() && bins > 1; ++j) {
    std::vector<float> values;
    for (std::size_t i = 0; i < data.rows(); i += 1 + data.rows() / enough_rows) {
      values.push_back(scaler_.apply<float>(j, data.features(i, j)));
    }
    std::ranges::sort(values);
    std::vector<float> edges{values.front()};
    for (std::size_t bin = 1; bin <= bins; ++bin) {
      const float edge = values[bin * (values.size() - 1) / bins];
      if (edge > edges.back() + narrowest) edges.push_back(edge);
    }
    // One ramp would only repeat the column.
    for (std::size_t e = 1; e < edges.size() && edges.size() > 2; ++e) {
      ramps_.push_back({static_cast<std::uint32_t>(j), (edges[e - 1] + edges[e]) / 2,
                        2 / (edges[e] - edges[e - 1])});
    }
  }
}

Inputs::Inputs(Reader& in) : scaler_(in), ramps_(in.vector<Ramp>()) {
  Reader::require(
      std::ranges::all_of(ramps_, [&](const Ramp& ramp) { return ramp.column < in.columns(); }),
      "an input's column");
}

void Inputs::add_ramps(float* inputs) const {
  float* next = inputs + scaler_.columns().size();
  for (const auto& [column, centre, slope] : ramps_) *next++ = (inputs[column] - centre) * slope;
  // In a loop of its own, which vectorises and so has no branch.
  for (float& ramp : std::span(next - ramps_.size(), next)) {
    ramp = std::min(1.0F, std::max(-1.0F, ramp));
  }
}

}  // namespace ordkit::neural

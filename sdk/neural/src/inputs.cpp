#include "ordkit/neural/inputs.hpp"

#include <algorithm>

namespace ordkit::neural {

Inputs::Inputs(const EncodedRows& rows, std::size_t bins) : encoder_(rows.encoder()) {
  constexpr std::size_t enough_rows = 10'000;
  constexpr float narrowest = 1e-6F;
  if (bins < 2) return;
  std::vector<std::vector<float>> samples(encoder_.continuous_width());
  std::vector<float> row(samples.size());
  for (std::size_t i = 0; i < rows.count(); i += 1 + rows.count() / enough_rows) {
    rows.write_continuous(i, row.data());
    for (std::size_t j = 0; j < row.size(); ++j) samples[j].push_back(row[j]);
  }
  for (std::size_t j = 0; j < samples.size(); ++j) {
    std::vector<float>& values = samples[j];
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

Inputs::Inputs(Reader& in) : encoder_(in), ramps_(in.vector<Ramp>()) {
  Reader::require(
      std::ranges::all_of(ramps_, [&](const Ramp& ramp) { return ramp.input < encoded_width_; }),
      "a ramp's input");
}

void Inputs::add_ramps(float* inputs) const {
  float* next = inputs + encoded_width_;
  for (const auto& [input, centre, slope] : ramps_) *next++ = (inputs[input] - centre) * slope;
  // In a loop of its own, which vectorises and so has no branch.
  for (float& ramp : std::span(next - ramps_.size(), next)) {
    ramp = std::min(1.0F, std::max(-1.0F, ramp));
  }
}

}  // namespace ordkit::neural

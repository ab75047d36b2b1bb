#include "ordkit/neural/inputs.hpp"

#include <algorithm>

#include "ordkit/simd/simd.hpp"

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
  spread_ramps();
}

Inputs::Inputs(Reader& in) : encoder_(in), ramps_(in.vector<Ramp>()) {
  Reader::require(
      std::ranges::all_of(ramps_, [&](const Ramp& ramp) { return ramp.input < encoded_width_; }),
      "a ramp's input");
  spread_ramps();
}

void Inputs::spread_ramps() {
  for (const Ramp& ramp : ramps_) {
    centres_.push_back(ramp.centre);
    slopes_.push_back(ramp.slope);
  }
}

void Inputs::add_ramps(float* inputs) const {
  float* const out = inputs + encoded_width_;
  const Ramp* const ramps = ramps_.data();
  const float* const centres = centres_.data();
  const float* const slopes = slopes_.data();
  const std::size_t count = ramps_.size();
  std::size_t r = 0;
  for (; r + simd::lanes <= count; r += simd::lanes) {
    simd::Floats values{};
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < simd::lanes; ++lane) {
      values[lane] = inputs[ramps[r + lane].input];
    }
    const simd::Floats heights = (values - simd::load(centres + r)) * simd::load(slopes + r);
    simd::store(out + r, simd::min(simd::max(heights, simd::all(-1)), simd::all(1)));
  }
  for (; r < count; ++r) {
    out[r] = std::min(1.0F, std::max(-1.0F, (inputs[ramps[r].input] - centres[r]) * slopes[r]));
  }
}

}  // namespace ordkit::neural

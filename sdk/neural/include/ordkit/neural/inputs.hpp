// A network's inputs: z-scores and, if asked, piecewise-linear ramps between a column's quantiles
// (Gorishniy, Rubachev and Babenko, 2022), which let it bend sharply where the rows are dense.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/sdk/scaler.hpp"

namespace ordkit::neural {

class Inputs {
public:
  Inputs(const Dataset& data, std::size_t bins);
  explicit Inputs(Reader& in);
  void save(Writer& out) const { out.write(scaler_, ramps_); }

  [[nodiscard]] std::size_t width() const { return scaler_.columns().size() + ramps_.size(); }
  [[nodiscard]] const Scaler& scaler() const { return scaler_; }

  /// `inputs` starts with a row's z-scores. Writes the ramps after them.
  void add_ramps(float* inputs) const;

private:
  /// Rises from -1 to 1 across a bin.
  struct Ramp {
    std::uint32_t column;
    float centre;
    float slope;
  };

  Scaler scaler_;
  std::vector<Ramp> ramps_;
};

}  // namespace ordkit::neural

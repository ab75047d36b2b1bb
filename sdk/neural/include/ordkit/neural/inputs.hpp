// A network's inputs: the encoded row and, if asked, piecewise-linear ramps between a column's
// quantiles (Gorishniy, Rubachev and Babenko, 2022), which let it bend sharply where the rows are
// dense.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/sdk/encoded_rows.hpp"

namespace ordkit::neural {

class Inputs {
public:
  Inputs(const EncodedRows& rows, std::size_t bins);
  explicit Inputs(Reader& in);
  void save(Writer& out) const { out.write(encoder_, ramps_); }

  [[nodiscard]] std::size_t width() const { return encoded_width_ + ramps_.size(); }
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }

  /// `inputs` starts with an encoded row. Writes the ramps after them.
  void add_ramps(float* inputs) const;

private:
  /// Rises from -1 to 1 across a bin.
  struct Ramp {
    std::uint32_t input;
    float centre;
    float slope;
  };

  void spread_ramps();

  Encoder encoder_;
  std::size_t encoded_width_ = encoder_.width();
  std::vector<Ramp> ramps_;
  std::vector<float> centres_, slopes_;  ///< Of the ramps, side by side for vector code.
};

}  // namespace ordkit::neural

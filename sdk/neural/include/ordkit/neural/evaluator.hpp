// A trained network, laid out for prediction. A vector holds units of one row, where training's
// holds rows of one unit, so a single row wastes no lane.
#pragma once

#include <cstddef>
#include <vector>

#include "ordkit/neural/network.hpp"
#include "ordkit/scratch.hpp"

namespace ordkit::neural {

class Evaluator {
public:
  explicit Evaluator(const Network& network);

  /// From the inputs of one row after another, to their logits.
  [[nodiscard]] ScratchVector<double> logits(ScratchVector<float> values, std::size_t rows) const;

private:
  struct Dense {
    std::size_t inputs;
    std::size_t width;     ///< The outputs, padded to whole vectors.
    simd::Buffer weights;  ///< A row for each input.
    simd::Buffer biases;
  };

  std::vector<Dense> layers_;
  std::vector<float> logit_biases_;
  Activation activation_;
  bool shared_score_;
  float score_gain_;
};

}  // namespace ordkit::neural

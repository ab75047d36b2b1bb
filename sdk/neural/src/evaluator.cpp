#include "ordkit/neural/evaluator.hpp"

#include <algorithm>

#include "activation.hpp"
#include "kernels.hpp"

namespace ordkit::neural {

Evaluator::Evaluator(const Network& network)
    : activation_(network.activation()),
      shared_score_(network.shared_score()),
      score_gain_(network.score_gain()) {
  const std::span<const float> parameters = network.parameters();
  for (const Layer& layer : network.layers()) {
    const std::size_t width = simd::round_up(layer.outputs);
    Dense dense{layer.inputs, width, simd::Buffer(layer.inputs * width), simd::Buffer(width)};
    for (std::size_t unit = 0; unit < layer.outputs; ++unit) {
      dense.biases[unit] = parameters[layer.biases + unit];
      for (std::size_t input = 0; input < layer.inputs; ++input) {
        dense.weights[input * width + unit] =
            parameters[layer.weights + unit * layer.step() + input];
      }
    }
    layers_.push_back(std::move(dense));
  }
  const auto biases = parameters.subspan(network.layers().back().biases, network.logits());
  logit_biases_.assign(biases.begin(), biases.end());
}

ScratchVector<double> Evaluator::logits(ScratchVector<float> values, std::size_t rows) const {
  std::size_t step = layers_.front().inputs;
  for (const Dense& layer : layers_) {
    ScratchVector<float> sums(rows * layer.width);
    Product{{values.data(), step, 1}, layer.weights.data(), rows, layer.inputs, layer.width}.each(
        [out = sums.data(), width = layer.width](std::size_t row, std::size_t unit, Floats sum) {
          simd::store(out + row * width + unit, sum);
        });
    values = std::move(sums);
    step = layer.width;
    if (&layer == &layers_.back()) break;
    with_activation(activation_, [&]<Activation Function>() {
      for (std::size_t first = 0; first < values.size(); first += step) {
        for (std::size_t unit = 0; unit < step; unit += lanes) {
          float* const cells = &values[first + unit];
          const Floats sum = simd::load(cells) + simd::load(&layer.biases[unit]);
          simd::store(cells, activate<Function>(sum).value);
        }
      }
    });
  }
  const std::size_t count = logit_biases_.size();
  ScratchVector<double> all(rows * count);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t k = 0; k < count; ++k) {
      all[i * count + k] =
          score_gain_ * values[i * step + (shared_score_ ? 0 : k)] + logit_biases_[k];
    }
  }
  return all;
}

}  // namespace ordkit::neural

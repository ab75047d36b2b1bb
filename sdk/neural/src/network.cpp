#include "ordkit/neural/network.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace ordkit::neural {

Network::Network(std::size_t inputs, const std::vector<std::size_t>& hidden, std::size_t logits,
                 bool shared_score, Activation activation)
    : logits_(logits),
      shared_score_(shared_score),
      score_gain_(shared_score ? 1 + static_cast<float>(logits) / 4 : 1),
      activation_(activation) {
  for (const std::size_t units : hidden) {
    layers_.push_back({.inputs = std::exchange(inputs, units), .outputs = units});
  }
  layers_.push_back({.inputs = inputs, .outputs = shared_score ? 1 : logits});
  std::size_t size = 0;
  for (Layer& layer : layers_) {
    layer.weights = std::exchange(size, size + layer.outputs * layer.step());
  }
  for (Layer& layer : layers_) {
    layer.biases = std::exchange(size, size + simd::round_up(layer.outputs));
  }
  parameters_.resize(layers_.back().biases + simd::round_up(logits));
}

template <class Visit>
void Network::each_run(const Visit& visit) const {
  for (const Layer& layer : layers_) {
    for (std::size_t unit = 0; unit < layer.outputs; ++unit) {
      visit(layer.weights + unit * layer.step(), layer.inputs);
    }
    visit(layer.biases, &layer == &layers_.back() ? logits_ : layer.outputs);
  }
}

// The padding depends on the instruction set, so it is not saved.
void Network::save(Writer& out) const {
  std::vector<std::size_t> hidden;
  for (const Layer& layer : layers().subspan(1)) hidden.push_back(layer.inputs);
  std::vector<float> values;
  each_run([&](std::size_t start, std::size_t count) {
    std::ranges::copy(parameters().subspan(start, count), std::back_inserter(values));
  });
  out.write(hidden, activation_, values, score_gain_);
}

Network Network::load(Reader& in, std::size_t inputs, std::size_t logits, bool shared_score) {
  const auto hidden = in.vector<std::size_t>();
  const auto activation = in.choice(Activation::silu);
  const auto values = in.vector<float>();
  Reader::require(hidden.size() <= max_layers, "too many layers");
  std::size_t expected = logits;
  std::size_t width = inputs;
  for (const std::size_t units : hidden) {
    Reader::require(units >= 1 && units <= max_units, "a layer's size");
    expected += (std::exchange(width, units) + 1) * units;
  }
  Reader::require(values.size() == expected + width * (shared_score ? 1 : logits),
                  "the number of weights");

  Network network(inputs, hidden, logits, shared_score, activation);
  network.score_gain_ = in.read<float>();
  const float* next = values.data();
  network.each_run([&](std::size_t start, std::size_t count) {
    std::copy_n(std::exchange(next, next + count), count, network.parameters_.data() + start);
  });
  return network;
}

void Network::initialise(std::span<const float> logit_biases, Random& random) {
  for (const Layer& layer : layers_) {
    const double bound = 1 / std::sqrt(static_cast<double>(std::max<std::size_t>(layer.inputs, 1)));
    const auto draw = [&] { return static_cast<float>(random.uniform(-bound, bound)); };
    for (std::size_t unit = 0; unit < layer.outputs; ++unit) {
      std::generate_n(parameters_.data() + layer.weights + unit * layer.step(), layer.inputs, draw);
    }
    std::generate_n(parameters_.data() + layer.biases, layer.outputs, draw);
  }
  // Biases on a shared score end far apart, so they start spread out as the score is.
  std::ranges::transform(logit_biases, this->logit_biases().begin(),
                         [&](float bias) { return bias * score_gain(); });
}

}  // namespace ordkit::neural

// A multilayer perceptron: its shape, and all its parameters in one array.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ordkit/neural/options.hpp"
#include "ordkit/sdk/random.hpp"
#include "ordkit/simd/simd.hpp"
#include "ordkit/state.hpp"

namespace ordkit::neural {

struct Layer {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::size_t weights = 0;  ///< Where they start: a row for each output, padded to whole vectors.
  std::size_t biases = 0;

  [[nodiscard]] std::size_t step() const { return simd::round_up(inputs); }
};

/// The array holds every weight, then the hidden biases, then a bias for each logit.
class Network {
public:
  /// With `shared_score`, the last layer has one output, which every logit adds its bias to.
  Network(std::size_t inputs, const std::vector<std::size_t>& hidden, std::size_t logits,
          bool shared_score, Activation activation);
  static Network load(Reader& in, std::size_t inputs, std::size_t logits, bool shared_score);
  void save(Writer& out) const;

  void initialise(std::span<const float> logit_biases, Random& random);

  [[nodiscard]] std::span<const Layer> layers() const { return layers_; }
  [[nodiscard]] Activation activation() const { return activation_; }
  [[nodiscard]] std::size_t logits() const { return logits_; }
  [[nodiscard]] bool shared_score() const { return shared_score_; }
  /// The shared score must span all the levels, so it is magnified in proportion to them.
  [[nodiscard]] float score_gain() const { return score_gain_; }

  [[nodiscard]] std::span<float> parameters() { return parameters_; }
  [[nodiscard]] std::span<const float> parameters() const { return parameters_; }
  [[nodiscard]] std::span<float> logit_biases() {
    return parameters().subspan(layers_.back().biases, logits_);
  }

private:
  /// Calls `visit(start, count)` for each run of parameters, without the padding.
  template <class Visit>
  void each_run(const Visit& visit) const;

  std::vector<Layer> layers_;
  std::size_t logits_;
  bool shared_score_;
  float score_gain_;
  Activation activation_;
  simd::Buffer parameters_;
};

}  // namespace ordkit::neural

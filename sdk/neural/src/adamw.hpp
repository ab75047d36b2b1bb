// Adam with decoupled weight decay (Loshchilov and Hutter, 2019).
#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "ordkit/neural/network.hpp"

namespace ordkit::neural {

class AdamW {
public:
  explicit AdamW(const Network& network)
      : mean_(network.parameters().size()), square_(mean_.size()) {}

  /// Only the weights decay. With a shared score, the logits' biases must spread over its whole
  /// range, so their steps are five times its gain as long as the others'.
  void step(Network& network, std::span<const float> gradient, float rate, float decay) {
    const float shared_bias_boost = 5 * network.score_gain();
    beta1_power_ *= beta1;
    beta2_power_ *= beta2;
    const std::size_t hidden_biases = network.layers().front().biases;
    const std::size_t logit_biases = network.layers().back().biases;
    float* const parameters = network.parameters().data();
    update(parameters, gradient.data(), 0, hidden_biases, rate, decay);
    update(parameters, gradient.data(), hidden_biases, logit_biases, rate, 0);
    update(parameters, gradient.data(), logit_biases, mean_.size(),
           network.shared_score() ? shared_bias_boost * rate : rate, 0);
  }

private:
  static constexpr float beta1 = 0.9F;
  static constexpr float beta2 = 0.999F;
  static constexpr float epsilon = 1e-8F;
  /// Far below epsilon. It keeps a dead unit's moments from decaying into slow subnormal numbers.
  static constexpr float floor = 1e-17F;

  /// m = beta1 m + (1 - beta1) g,  v = beta2 v + (1 - beta2) g^2,
  /// w = (1 - rate decay) w - rate m' / (sqrt(v') + epsilon),
  /// where m' = m / (1 - beta1^t) and v' = v / (1 - beta2^t) at step t.
  void update(float* parameters, const float* gradient, std::size_t begin, std::size_t end,
              float rate, float decay) {
    const auto root = static_cast<float>(std::sqrt(1 - beta2_power_));
    const float stride = rate * root / static_cast<float>(1 - beta1_power_);
    const float shrink = 1 - rate * decay;
    float* const means = mean_.data();
    float* const squares = square_.data();
    for (std::size_t i = begin; i < end; i += simd::lanes) {
      const simd::Floats g = simd::load(gradient + i) + floor;
      const simd::Floats mean = beta1 * simd::load(means + i) + (1 - beta1) * g;
      const simd::Floats square = beta2 * simd::load(squares + i) + (1 - beta2) * g * g;
      simd::store(means + i, mean);
      simd::store(squares + i, square);
      simd::store(parameters + i, shrink * simd::load(parameters + i) -
                                      stride * mean / (simd::sqrt(square) + epsilon * root));
    }
  }

  simd::Buffer mean_, square_;
  double beta1_power_ = 1;
  double beta2_power_ = 1;
};

}  // namespace ordkit::neural

#include "pass.hpp"

#include <bit>

#include "activation.hpp"
#include "kernels.hpp"

namespace ordkit::neural {
namespace {

/// A hashed counter in every lane, so that no draw waits for the one before.
simd::Words next_noise(simd::Words& counter) {
  simd::Words bits = counter += 0x9e3779b9U;
  bits = (bits ^ (bits >> 16U)) * 0x21f0aaadU;
  return (bits ^ (bits >> 15U)) * 0x735a2d97U;
}

float sum_of(const float* values, std::size_t count) {
  Floats total{};
  for (std::size_t i = 0; i < count; i += lanes) total += simd::load(values + i);
  return simd::sum(total);
}

}  // namespace

Pass::Pass(const Network& network, std::size_t batch, std::uint64_t seed)
    : network_(network),
      batch_(simd::round_up(batch)),
      ranks_(batch_),
      weights_(batch_),
      logits_(network.logits()),
      logit_gradients_(network.logits()) {
  for (const Layer& layer : network.layers()) by_row_.emplace_back(layer.step() * batch_);
  values_ = by_row_;
  values_.emplace_back(network.logits() * batch_);
  deltas_ = values_;
  Random random(seed);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    noise_[lane] = static_cast<std::uint32_t>(random.next());
  }
}

template <Activation Function>
void Pass::hidden_layer(std::size_t l, float dropout) {
  const Layer& layer = network_.layers()[l];
  const float* const parameters = network_.parameters().data();
  float* const values = values_[l + 1].data();
  float* const slopes = deltas_[l + 1].data();
  const std::size_t batch = batch_;
  Product{{parameters + layer.weights, layer.step(), 1},
          values_[l].data(),
          layer.outputs,
          layer.inputs,
          batch}
      .each([=, biases = parameters + layer.biases](std::size_t unit, std::size_t row, Floats z) {
        simd::store(values + unit * batch + row, z + biases[unit]);
      });

  // Survivors are scaled up, so that prediction needs no correction.
  const auto silenced = static_cast<std::uint32_t>(static_cast<double>(dropout) * 0x1p32);
  const Floats boost = simd::all(1 / (1 - dropout));
  simd::Words noise = noise_;
  for (std::size_t at = 0, end = layer.outputs * batch; at < end; at += lanes) {
    const Floats kept = next_noise(noise) >= silenced ? boost : Floats{};
    const auto [value, slope] = activate<Function>(simd::load(values + at));
    simd::store(values + at, value * kept);
    simd::store(slopes + at, slope * kept);
  }
  noise_ = noise;
}

void Pass::output_layer() {
  const Layer& layer = network_.layers().back();
  const float* const parameters = network_.parameters().data();
  const std::size_t copies = network_.logits() / layer.outputs;
  Product{{parameters + layer.weights, layer.step(), 1},
          values_[values_.size() - 2].data(),
          layer.outputs,
          layer.inputs,
          batch_}
      .each([=, logits = values_.back().data(), biases = parameters + layer.biases, batch = batch_,
             gain = network_.score_gain()](std::size_t unit, std::size_t row, Floats score) {
        for (std::size_t k = unit; k < unit + copies; ++k) {
          simd::store(logits + k * batch + row, gain * score + biases[k]);
        }
      });
}

void Pass::forward(float dropout) {
  transpose(by_row_[0].data(), batch_, network_.layers()[0].step(), values_[0].data());
  for (std::size_t l = 0; l + 1 < network_.layers().size(); ++l) {
    with_activation(network_.activation(),
                    [&]<Activation Function>() { hidden_layer<Function>(l, dropout); });
  }
  output_layer();
}

LossSum Pass::measure(const Head& head) {
  Floats total{};
  Floats terms{};
  for (std::size_t row = 0; row < batch_; row += lanes) {
    const Real rank(simd::load(&ranks_[row]));
    const Floats weight = simd::load(&weights_[row]);
    for (std::size_t k = 0; k < logits_.size(); ++k) {
      logits_[k] = Real(simd::load(&values_.back()[k * batch_ + row]));
      logit_gradients_[k] = 0;
    }
    total += weight * head.loss(logits_, rank, logit_gradients_).lanes();
    terms += weight * head.terms(rank).lanes();
    for (std::size_t k = 0; k < logits_.size(); ++k) {
      simd::store(&deltas_.back()[k * batch_ + row], weight * logit_gradients_[k].lanes());
    }
  }
  terms_ = simd::sum(terms);
  return {simd::sum(total), terms_};
}

/// Leaves the derivative by the last layer's outputs at the front of the last deltas.
void Pass::backward_logits(std::span<float> gradient) {
  simd::Buffer& deltas = deltas_.back();
  const auto scale = static_cast<float>(1 / terms_);
  for (float& delta : deltas) delta *= scale;
  for (std::size_t k = 0; k < logits_.size(); ++k) {
    gradient[network_.layers().back().biases + k] = sum_of(&deltas[k * batch_], batch_);
  }
  if (!network_.shared_score()) return;
  for (std::size_t row = 0; row < batch_; row += lanes) {
    Floats total{};
    for (std::size_t k = 0; k < logits_.size(); ++k) total += simd::load(&deltas[k * batch_ + row]);
    simd::store(&deltas[row], total * network_.score_gain());
  }
}

void Pass::backward(std::span<float> gradient) {
  backward_logits(gradient);
  const std::size_t batch = batch_;
  for (std::size_t l = network_.layers().size(); l-- > 0;) {
    const Layer& layer = network_.layers()[l];
    const float* const above = deltas_[l + 1].data();
    const std::size_t step = layer.step();
    if (l > 0) transpose(values_[l].data(), step, batch, by_row_[l].data());
    Product{{above, batch, 1}, by_row_[l].data(), layer.outputs, batch, step}.each(
        [=, weights = gradient.data() + layer.weights](std::size_t unit, std::size_t input,
                                                       Floats sum) {
          simd::store(weights + unit * step + input, sum);
        });
    if (l == 0) break;

    float* const deltas = deltas_[l].data();
    Product{{network_.parameters().data() + layer.weights, 1, step},
            above,
            layer.inputs,
            layer.outputs,
            batch}
        .each([=](std::size_t unit, std::size_t row, Floats sum) {
          float* const delta = deltas + unit * batch + row;
          simd::store(delta, sum * simd::load(delta));
        });
    const std::size_t biases = network_.layers()[l - 1].biases;
    for (std::size_t unit = 0; unit < layer.inputs; ++unit) {
      gradient[biases + unit] = sum_of(deltas + unit * batch, batch);
    }
  }
}

}  // namespace ordkit::neural

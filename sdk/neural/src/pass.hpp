// Forward and backward passes over one batch, in memory that is allocated once.
//
// Values are stored unit by unit, with the batch's rows along each vector. A head then works on
// many rows at once, however its outputs depend on each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/neural/head.hpp"
#include "ordkit/neural/network.hpp"

namespace ordkit::neural {

struct LossSum {
  double total = 0;
  double terms = 0;

  void operator+=(LossSum other) { *this = {total + other.total, terms + other.terms}; }
  [[nodiscard]] double mean() const { return total / terms; }
};

class Pass {
public:
  /// The network must outlive the pass.
  Pass(const Network& network, std::size_t batch, std::uint64_t seed = 0);

  [[nodiscard]] std::size_t capacity() const { return batch_; }

  /// Where to write a row's inputs, before `forward`.
  [[nodiscard]] float* input(std::size_t row) {
    return &by_row_[0][row * network_.layers()[0].step()];
  }
  /// A row that the batch does not use has weight 0.
  void label(std::size_t row, Rank rank, float weight) {
    ranks_[row] = static_cast<float>(rank);
    weights_[row] = weight;
  }

  void forward(float dropout = 0);

  /// After `forward`.
  LossSum measure(const Head& head);
  /// After `measure`: writes the derivative of the batch's mean loss by each parameter.
  void backward(std::span<float> gradient);

private:
  template <Activation Function>
  void hidden_layer(std::size_t l, float dropout);
  void output_layer();
  void backward_logits(std::span<float> gradient);

  const Network& network_;
  std::size_t batch_;
  std::vector<simd::Buffer> values_;  ///< The inputs of each layer, then the logits.
  std::vector<simd::Buffer> by_row_;  ///< The inputs of each layer, transposed.
  /// For each of `values_`: first the slope of its activation, then the derivative of the loss.
  std::vector<simd::Buffer> deltas_;
  simd::Buffer ranks_, weights_;
  std::vector<Real> logits_, logit_gradients_;
  double terms_ = 0;
  simd::Words noise_{};
};

}  // namespace ordkit::neural

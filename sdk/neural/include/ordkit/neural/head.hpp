// A head says what a network's outputs mean. It is all that sets the five methods apart.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/neural/options.hpp"
#include "ordkit/sdk/parameters.hpp"
#include "ordkit/simd/functions.hpp"

namespace ordkit::neural {

using simd::Floats;

/// How logits become probabilities and a rank. Prediction needs no more than this.
struct Readout {
  /// Logits beyond one for each threshold.
  std::size_t extra_outputs = 0;
  /// Whether all logits are one score plus biases that decrease.
  bool shared_score = false;
  /// Writes q_k = P(y > k), which may cross.
  void (*exceedance)(std::span<const double> logits, std::span<double> q) = nullptr;
  /// The paper's own rule.
  Rank (*native)(std::span<const double> logits, std::span<const double> q) = nullptr;
};

/// Each lane of a vector is one row.
class Loss {
public:
  virtual ~Loss() = default;

  /// Gives each row's loss, and writes its derivative by each logit.
  virtual Floats operator()(std::span<const Floats> logits, Floats rank,
                            std::span<Floats> gradient) const = 0;

  /// What each row adds to the divisor of a batch's loss.
  [[nodiscard]] virtual Floats terms(Floats /*rank*/) const { return simd::all(1); }

  /// The logits at which the head predicts the training distribution, whose P(y > k) is `q`.
  [[nodiscard]] virtual std::vector<float> prior_logits(std::span<const double> q) const = 0;
};

/// t_k = 1[y > k].
inline Floats exceeds(Floats rank, std::size_t k) {
  return rank > static_cast<float>(k) ? simd::all(1) : Floats{};
}

/// Binary cross-entropy of sigmoid(z). Its derivative is sigmoid(z) - t.
inline Floats cross_entropy(Floats z, Floats t) {
  return simd::max(z, Floats{}) - z * t + simd::log(1 + simd::exp(-simd::abs(z)));
}

inline double sigmoid(double z) { return 1 / (1 + std::exp(-z)); }
inline float logit(double p) { return static_cast<float>(std::log(p / (1 - p))); }

inline Rank count_above_half(std::span<const double> /*logits*/, std::span<const double> q) {
  return static_cast<Rank>(std::ranges::count_if(q, [](double p) { return p > 0.5; }));
}

enum class TaskWeights : std::uint8_t { uniform, inverse_sqrt, sqrt };

inline void declare_task_weights(Parameters& parameters, TaskWeights& field) {
  parameters.choice("task_weights", field, {"uniform", "inverse-sqrt", "sqrt"},
                    "Each threshold's weight, from the count of the level below it");
}

struct WeightedTaskOptions : NetworkOptions {
  TaskWeights tasks = TaskWeights::uniform;

  void declare(Parameters& parameters) {
    NetworkOptions::declare(parameters);
    declare_task_weights(parameters, tasks);
  }
};

/// lambda_k for each threshold, with mean 1. An absent level counts as one row.
std::vector<float> task_weights(TaskWeights scheme, const Dataset& data);

}  // namespace ordkit::neural

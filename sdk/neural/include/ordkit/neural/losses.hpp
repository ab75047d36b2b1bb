// Parts to make heads of. t_k is 1[y > k], and q_k its probability.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "ordkit/neural/head.hpp"
#include "ordkit/neural/options.hpp"
#include "ordkit/sdk/probabilities.hpp"

namespace ordkit::neural {

inline double sigmoid(double z) { return 1 / (1 + std::exp(-z)); }
inline float logit(double p) { return static_cast<float>(std::log(p / (1 - p))); }

inline void require_one_each(std::span<const double> z, std::span<const double> written) {
  if (z.size() == written.size()) return;
  throw Error("its readout takes ", written.size(), " logits, and the network has ", z.size(),
              ": one for each threshold, and extra_outputs more");
}

/// For a logit for each level.
inline void softmax_of(std::span<const double> z, std::span<double> p) {
  require_one_each(z, p);
  std::ranges::copy(z, p.begin());
  softmax(p);
}

/// q_k = sigmoid(z_k).
inline void independent_sigmoids(std::span<const double> z, std::span<double> q) {
  require_one_each(z, q);
  std::ranges::transform(z, q.begin(), sigmoid);
}

/// q_k = the product of sigmoid(z_j) for j <= k, where sigmoid(z_j) = P(y > j | y >= j).
inline void chained_sigmoids(std::span<const double> z, std::span<double> q) {
  require_one_each(z, q);
  double product = 1;
  for (std::size_t k = 0; k < q.size(); ++k) q[k] = product *= sigmoid(z[k]);
}

inline Rank count_above_half(std::span<const double> /*z*/, std::span<const double> q) {
  return static_cast<Rank>(std::ranges::count_if(q, [](double p) { return p > 0.5; }));
}

enum class TaskWeights : std::uint8_t { uniform, inverse_sqrt, sqrt, larger_side };

inline void declare_task_weights(Parameters& parameters, TaskWeights& field) {
  parameters.choice(
      "task_weights", field, {"uniform", "inverse-sqrt", "sqrt", "larger-side"},
      "Each threshold's weight: from the rows of the level below it, or of its larger side");
}

struct WeightedTaskOptions : NetworkOptions {
  TaskWeights tasks = TaskWeights::uniform;

  void declare(Parameters& parameters) {
    NetworkOptions::declare(parameters);
    declare_task_weights(parameters, tasks);
  }
};

/// lambda_k for each threshold, as docs/methods.md defines it.
std::vector<float> task_weights(TaskWeights scheme, const Dataset& data);

/// The sum of lambda_k BCE(sigmoid(z_k), t_k), for `independent_sigmoids`.
class ThresholdHead : public Head {
public:
  explicit ThresholdHead(std::vector<float> lambda) : lambda_(std::move(lambda)) {}

  Real loss(std::span<const Real> z, Real rank, std::span<Real> gradient) const override {
    Real sum;
    for (std::size_t k = 0; k < z.size(); ++k) {
      sum += lambda_[k] * cross_entropy(z[k], rank > k);
      gradient[k] = lambda_[k] * (simd::sigmoid(z[k]) - (rank > k));
    }
    return sum;
  }

  void start(std::span<const double> q, std::span<float> z) const override {
    std::ranges::transform(q, z.begin(), logit);
  }

private:
  std::vector<float> lambda_;
};

/// -log p_y, for `chained_sigmoids`. That is the cross-entropy of the tasks k <= y.
class ChainHead : public Head {
public:
  Real loss(std::span<const Real> z, Real rank, std::span<Real> gradient) const override {
    Real sum;
    for (std::size_t k = 0; k < z.size(); ++k) {
      sum += (rank >= k) * cross_entropy(z[k], rank > k);
      gradient[k] = (rank >= k) * (simd::sigmoid(z[k]) - (rank > k));
    }
    return sum;
  }

  void start(std::span<const double> q, std::span<float> z) const override {
    for (std::size_t k = 0; k < q.size(); ++k) z[k] = logit(q[k] / (k == 0 ? 1 : q[k - 1]));
  }
};

/// The sum of lambda_k BCE(q_k, t_k), for `chained_sigmoids`.
inline Real marginal_loss(std::span<const Real> z, Real rank, std::span<const float> lambda,
                          std::span<Real> gradient) {
  Real sum;
  Real log_q;
  Real not_q;  // 1 - q, built up as a sum so that it stays precise near 0.
  for (std::size_t k = 0; k < z.size(); ++k) {
    not_q += exp(log_q) * simd::sigmoid(-z[k]);
    log_q -= cross_entropy(z[k], 1);
    const Real t = rank > k;
    sum -= lambda[k] * (t * log_q + (1 - t) * log(not_q));
    gradient[k] = lambda[k] * ((1 - t) * exp(log_q) / not_q - t);  // By log q_k, for now.
  }
  // z_j enters log q_k for every k >= j.
  Real by_log_q;
  for (std::size_t j = z.size(); j-- > 0;) {
    by_log_q += gradient[j];
    gradient[j] = by_log_q * simd::sigmoid(-z[j]);
  }
  return sum;
}

}  // namespace ordkit::neural

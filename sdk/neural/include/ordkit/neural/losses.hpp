// The losses of the five heads. t_k is 1[y > k], and q_k its probability.
#pragma once

#include <utility>

#include "ordkit/neural/head.hpp"
#include "ordkit/simd/functions.hpp"

namespace ordkit::neural {

/// q_k = sigmoid(z_k).
inline void independent_sigmoids(std::span<const double> logits, std::span<double> q) {
  std::ranges::transform(logits, q.begin(), sigmoid);
}

/// q_k = the product of sigmoid(z_j) for j <= k, where sigmoid(z_j) = P(y > j | y >= j).
inline void chained_sigmoids(std::span<const double> logits, std::span<double> q) {
  double product = 1;
  for (std::size_t k = 0; k < q.size(); ++k) q[k] = product *= sigmoid(logits[k]);
}

/// The sum of lambda_k BCE(sigmoid(z_k), t_k).
class ThresholdLoss final : public Loss {
public:
  explicit ThresholdLoss(std::vector<float> lambda) : lambda_(std::move(lambda)) {}

  Floats operator()(std::span<const Floats> z, Floats rank,
                    std::span<Floats> gradient) const override {
    Floats loss{};
    for (std::size_t k = 0; k < z.size(); ++k) {
      const Floats t = exceeds(rank, k);
      loss += lambda_[k] * cross_entropy(z[k], t);
      gradient[k] = lambda_[k] * (simd::sigmoid(z[k]) - t);
    }
    return loss;
  }

  [[nodiscard]] std::vector<float> prior_logits(std::span<const double> q) const override {
    std::vector<float> logits(q.size());
    std::ranges::transform(q, logits.begin(), logit);
    return logits;
  }

private:
  std::vector<float> lambda_;
};

/// K outputs for 1[y >= j], with summed cross-entropy. The first target is always 1.
class AtLeastLoss final : public Loss {
public:
  explicit AtLeastLoss(std::size_t levels) : shifted_(std::vector<float>(levels, 1)) {}

  Floats operator()(std::span<const Floats> z, Floats rank,
                    std::span<Floats> gradient) const override {
    return shifted_(z, rank + 1, gradient);
  }

  [[nodiscard]] std::vector<float> prior_logits(std::span<const double> q) const override {
    std::vector<float> logits = shifted_.prior_logits(q);
    logits.insert(logits.begin(), logit(0.999));
    return logits;
  }

private:
  ThresholdLoss shifted_;  ///< y >= j is y + 1 > j.
};

/// Losses on `chained_sigmoids`.
class ChainedLoss : public Loss {
public:
  [[nodiscard]] std::vector<float> prior_logits(std::span<const double> q) const final {
    std::vector<float> logits(q.size());
    for (std::size_t k = 0; k < q.size(); ++k) logits[k] = logit(q[k] / (k == 0 ? 1 : q[k - 1]));
    return logits;
  }
};

/// -log p_y, which is the cross-entropy of the tasks k <= y.
class LikelihoodLoss : public ChainedLoss {
public:
  Floats operator()(std::span<const Floats> z, Floats rank,
                    std::span<Floats> gradient) const final {
    Floats loss{};
    for (std::size_t k = 0; k < z.size(); ++k) {
      const Floats active = exceeds(rank + 1, k);
      const Floats t = exceeds(rank, k);
      loss += active * cross_entropy(z[k], t);
      gradient[k] = active * (simd::sigmoid(z[k]) - t);
    }
    return loss;
  }
};

/// The same sum, averaged over the active pairs of row and task.
class ActiveTaskLoss final : public LikelihoodLoss {
public:
  explicit ActiveTaskLoss(std::size_t levels) : tasks_(static_cast<float>(levels - 1)) {}

  [[nodiscard]] Floats terms(Floats rank) const override {
    return simd::min(rank + 1, simd::all(tasks_));
  }

private:
  float tasks_;
};

/// The sum of lambda_k BCE(q_k, t_k) on the products.
class MarginalLoss final : public ChainedLoss {
public:
  explicit MarginalLoss(std::vector<float> lambda) : lambda_(std::move(lambda)) {}

  Floats operator()(std::span<const Floats> z, Floats rank,
                    std::span<Floats> gradient) const override {
    Floats loss{};
    Floats log_q{};
    Floats not_q{};  // 1 - q, built up as a sum so that it stays precise near 0.
    for (std::size_t k = 0; k < z.size(); ++k) {
      not_q += simd::exp(log_q) * simd::sigmoid(-z[k]);
      log_q -= cross_entropy(z[k], simd::all(1));
      const Floats t = exceeds(rank, k);
      loss -= lambda_[k] * (t * log_q + (1 - t) * simd::log(not_q));
      gradient[k] = lambda_[k] * ((1 - t) * simd::exp(log_q) / not_q - t);  // By log q_k, for now.
    }
    // z_j enters log q_k for every k >= j.
    Floats by_log_q{};
    for (std::size_t j = z.size(); j-- > 0;) {
      by_log_q += gradient[j];
      gradient[j] = by_log_q * simd::sigmoid(-z[j]);
    }
    return loss;
  }

private:
  std::vector<float> lambda_;
};

}  // namespace ordkit::neural

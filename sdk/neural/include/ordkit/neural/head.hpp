// A head says what a network's outputs mean, and what they cost. It is all that sets one method
// apart from another.
#pragma once

#include <cstddef>
#include <span>

#include "ordkit/dataset.hpp"
#include "ordkit/simd/real.hpp"

namespace ordkit::neural {

using simd::Real;

/// How a row's logits become its probabilities. It takes no parameters, since only the network is
/// saved.
struct Readout {
  /// Logits beyond one for each threshold.
  std::size_t extra_outputs = 0;
  /// Whether all logits are one score plus biases that decrease.
  bool shared_score = false;
  // Give one of these two. The first writes each level's probability; the second writes
  // q_k = P(y > k), which is sorted if it crosses.
  void (*probabilities)(std::span<const double> z, std::span<double> p) = nullptr;
  void (*exceedance)(std::span<const double> z, std::span<double> q) = nullptr;
  /// The paper's own rule, from the logits and what the above wrote. By default, the mode.
  Rank (*native)(std::span<const double> z, std::span<const double> written) = nullptr;
};

class ORDKIT_WIDTH_TAG Head {
public:
  virtual ~Head() = default;

  /// Gives a row's loss, and writes its derivative by each logit.
  virtual Real loss(std::span<const Real> z, Real rank, std::span<Real> gradient) const = 0;

  /// What a row adds to the divisor of a batch's loss.
  [[nodiscard]] virtual Real terms(Real /*rank*/) const { return 1; }

  /// Writes the logits to start from, which are else 0. `q` is P(y > k) in the training rows.
  virtual void start(std::span<const double> /*q*/, std::span<float> /*z*/) const {}
};

}  // namespace ordkit::neural

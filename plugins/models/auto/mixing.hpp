// Mixing weights by greedy selection with replacement (Caruana et al., 2004), on the ranked
// probability score. That score is quadratic in the weights, so one small matrix holds it all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "ordkit/matrix.hpp"

namespace ordkit::mixing {

class Errors {
public:
  explicit Errors(std::size_t members) : products_(members, members), errors_(members) {}

  /// One row's out-of-fold probabilities from each member.
  void add(std::span<const std::span<const double>> members, std::size_t truth, double weight) {
    const std::size_t levels = members.front().size();
    std::ranges::fill(errors_, 0.0);
    for (std::size_t k = 0; k + 1 < levels; ++k) {
      for (std::size_t m = 0; m < members.size(); ++m) {
        errors_[m] += members[m][k] - (k == truth ? 1 : 0);
      }
      for (std::size_t a = 0; a < members.size(); ++a) {
        for (std::size_t b = 0; b < members.size(); ++b) {
          products_(a, b) += weight * errors_[a] * errors_[b];
        }
      }
    }
    total_ += weight * static_cast<double>(levels - 1);
  }

  /// The ranked probability score of a mixture. The weights need not sum to 1.
  [[nodiscard]] double score(std::span<const double> weights) const {
    double sum = 0;
    double mass = 0;
    for (std::size_t a = 0; a < weights.size(); ++a) {
      mass += weights[a];
      for (std::size_t b = 0; b < weights.size(); ++b) {
        sum += weights[a] * weights[b] * products_(a, b);
      }
    }
    return sum / (mass * mass * total_);
  }

  [[nodiscard]] double score_alone(std::size_t member) const {
    return products_(member, member) / total_;
  }

  /// They sum to 1, and a member that was never picked has 0.
  [[nodiscard]] std::vector<double> select() const {
    constexpr int picks = 40;
    std::vector<double> counts(products_.rows());
    for (int pick = 0; pick < picks; ++pick) {
      std::size_t best = 0;
      double least = std::numeric_limits<double>::infinity();
      for (std::size_t m = 0; m < counts.size(); ++m) {
        std::vector<double> with = counts;
        ++with[m];
        if (const double value = score(with); value < least) {
          least = value;
          best = m;
        }
      }
      ++counts[best];
    }
    for (double& count : counts) count /= picks;
    return counts;
  }

private:
  Matrix products_;
  std::vector<double> errors_;  ///< Each member's cumulative probability less the truth.
  double total_ = 0;
};

}  // namespace ordkit::mixing

// Boosting of the continuation ratio (Tutz, 1991): sigmoid(z_k) is P(y > k | y >= k), so each
// threshold learns only from the rows that reach it.
#include <ordkit/trees.hpp>

namespace {
using namespace ordkit;
using namespace ordkit::trees;

struct Method : Loss {
  // It may keep columns monotone because no P(y > k) falls as a logit rises.
  static constexpr About about{.name = "@NAME@",
                               .summary = "Boosted trees with the continuation ratio",
                               .example = "@NAME@(rounds=100)",
                               .keeps_monotone = true};

  // For parameters of your own, derive Options from LossOptions.
  Method(const Options& /*options*/, const Dataset& /*data*/) {}

  // The logits that give the training rows' P(y > k).
  static void start(std::span<const double> q, std::span<double> z) {
    for (std::size_t k = 0; k < q.size(); ++k) {
      z[k] = std::log(q[k] / ((k > 0 ? q[k - 1] : 1) - q[k]));
    }
  }

  // One row's loss, and its two derivatives by each logit. A comparison of Reals gives 1 or 0.
  static Real loss(const Logits<Real>& z, Real rank, std::span<Real> gradient,
                   std::span<Real> curvature) {
    Real sum = 0;
    for (std::size_t k = 0; k < z.size(); ++k) {
      const Real reaches = rank >= k;
      const Real p = z.sigmoid(k);
      sum -= reaches * log(where(rank > k, p, p * z.odds_against(k)));
      gradient[k] = reaches * (p - (rank > k));
      curvature[k] = reaches * p * (1 - p);
    }
    return sum;
  }

  // Optional: what to stop early on, in place of the loss, whose logarithms are slow.
  static constexpr const char* error_name = "ranked probability score";
  static Real error(const Logits<Real>& z, Real rank) {
    Real q = 1;
    Real sum = 0;
    for (std::size_t k = 0; k < z.size(); ++k) {
      q = q * z.sigmoid(k);
      sum += (q - (rank > k)) * (q - (rank > k));
    }
    return sum / z.size();
  }

  // From a new row's logits to its P(y > k).
  static void exceedance(const Logits<double>& z, std::span<double> q) {
    double product = 1;
    for (std::size_t k = 0; k < q.size(); ++k) q[k] = product *= z.sigmoid(k);
  }
};
}  // namespace

ORDKIT_EXPORT(trees::Model<Method>)

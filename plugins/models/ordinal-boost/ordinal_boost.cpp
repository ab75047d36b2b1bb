// Boosting of the tasks y > k, each with the probability sigmoid(z_k) and its cross-entropy: the
// all-thresholds loss of Rennie and Srebro (2005).
#include "ordkit/trees.hpp"

namespace ordkit::trees {
namespace {

struct AllThresholds : Loss {
  static constexpr About about{
      .name = "ordinal-boost",
      .summary = "Boosted trees on one latent score, or on one for each threshold",
      .example = "ordinal-boost(rounds=100)",
      .keeps_monotone = true,
      .state_version = 2};

  AllThresholds(const Options& /*options*/, const Dataset& /*data*/) {}

  static void start(std::span<const double> q, std::span<double> z) {
    for (std::size_t k = 0; k < q.size(); ++k) z[k] = std::log(q[k] / (1 - q[k]));
  }

  static Real loss(const Logits<Real>& z, Real rank, std::span<Real> gradient,
                   std::span<Real> curvature) {
    Real sum;
    for (std::size_t k = 0; k < z.size(); ++k) {
      const Real q = z.sigmoid(k);
      sum += cross_entropy(z[k], rank > k);
      gradient[k] = q - (rank > k);
      curvature[k] = q * (1 - q);
    }
    return sum;
  }

  static constexpr const char* error_name = "ranked probability score";

  static Real error(const Logits<Real>& z, Real rank) {
    Real sum;
    for (std::size_t k = 0; k < z.size(); ++k) {
      const Real miss = z.sigmoid(k) - (rank > k);
      sum += miss * miss;
    }
    return sum / z.size();
  }

  static void exceedance(const Logits<double>& z, std::span<double> q) {
    for (std::size_t k = 0; k < q.size(); ++k) q[k] = z.sigmoid(k);
  }
};

}  // namespace
}  // namespace ordkit::trees

ORDKIT_EXPORT(ordkit::trees::Model<ordkit::trees::AllThresholds>)

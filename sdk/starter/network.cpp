// Soft labels (Díaz and Marathe, 2019): a softmax over the levels, trained toward a target that
// falls off with the distance from the true level.
#include <ordkit/neural.hpp>

namespace {
using namespace ordkit;
using namespace ordkit::neural;

class Method final : public Head {
public:
  static constexpr About about{
      .name = "@NAME@", .summary = "A network with soft labels", .example = "@NAME@(epochs=20)"};

  // A logit for each level, which is one more than there are thresholds.
  static constexpr Readout readout{.extra_outputs = 1, .probabilities = softmax_of};

  struct Options : NetworkOptions {
    double sharpness = 3;

    void declare(Parameters& p) {
      NetworkOptions::declare(p);
      p.real("sharpness", sharpness, "How fast the target falls").range(0.1, 50).tune_log(1, 10);
    }
  };

  Method(const Options& options, const Dataset& /*data*/) : sharpness_(options.sharpness) {}

  // One row's loss, and its derivative by each logit. A comparison of Reals gives 1 or 0.
  Real loss(std::span<const Real> z, Real rank, std::span<Real> gradient) const override {
    const auto target = [&](std::size_t k) { return exp(-sharpness_ * abs(rank - k)); };
    Real largest = z[0];
    for (const Real logit : z) largest = max(largest, logit);
    Real total = 0;
    Real target_total = 0;
    for (std::size_t k = 0; k < z.size(); ++k) {
      total += exp(z[k] - largest);
      target_total += target(k);
    }
    Real sum = largest + log(total);
    for (std::size_t k = 0; k < z.size(); ++k) {
      const Real share = target(k) / target_total;
      sum -= share * z[k];
      gradient[k] = exp(z[k] - largest) / total - share;
    }
    return sum;
  }

private:
  double sharpness_;
};
}  // namespace

ORDKIT_EXPORT(neural::Model<Method>)

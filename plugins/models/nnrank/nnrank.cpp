// NNRank (Cheng, Wang and Pollastri, 2008): K sigmoids for 1[y >= j], with summed cross-entropy.
// The rank is found by scanning up to the first output below 0.5. Outputs may cross.
#include "ordkit/neural.hpp"

namespace ordkit::neural {
namespace {

/// The first output, P(y >= 0), says nothing.
void skip_first(std::span<const double> logits, std::span<double> q) {
  independent_sigmoids(logits.subspan(1), q);
}

Rank scan(std::span<const double> logits, std::span<const double> /*q*/) {
  const auto reached =
      std::ranges::find_if(logits, [](double z) { return z < 0; }) - logits.begin();
  return std::max(static_cast<Rank>(reached) - 1, 0);
}

class NnRank final : public ThresholdHead {
public:
  static constexpr About about{.name = "nnrank",
                               .summary = "A network with an output for each level reached",
                               .example = "nnrank(hidden=[32,16],epochs=30)",
                               .state_version = 2};
  static constexpr Readout readout{.extra_outputs = 1, .exceedance = skip_first, .native = scan};

  using Options = NetworkOptions;

  NnRank(const Options& /*options*/, const Dataset& data)
      : ThresholdHead(std::vector<float>(data.levels(), 1)) {}

  /// y >= j is y + 1 > j.
  Real loss(std::span<const Real> z, Real rank, std::span<Real> gradient) const override {
    return ThresholdHead::loss(z, rank + 1, gradient);
  }

  void start(std::span<const double> q, std::span<float> z) const override {
    z[0] = logit(0.999);
    ThresholdHead::start(q, z.subspan(1));
  }
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Model<ordkit::neural::NnRank>)

// NNRank (Cheng, Wang and Pollastri, 2008): K sigmoids for 1[y >= j], with summed cross-entropy.
// The rank is found by scanning up to the first output below 0.5. Outputs may cross.
#include "ordkit/neural/losses.hpp"
#include "ordkit/neural/model.hpp"
#include "ordkit/sdk.hpp"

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

constexpr Readout readout{.extra_outputs = 1, .exceedance = skip_first, .native = scan};

class NnRank final : public NetworkModel {
public:
  static constexpr About about{.name = "nnrank",
                               .summary = "A network with an output for each level reached",
                               .example = "nnrank(hidden=[32,16],epochs=30)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .state_version = 2};

  using Options = NetworkOptions;

  NnRank(const Options& options, const Dataset& data, const Context& context)
      : NetworkModel(readout, AtLeastLoss(data.levels()), options, data, context) {}

  NnRank(Reader& in, const Context& /*context*/) : NetworkModel(readout, in) {}
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::NnRank)

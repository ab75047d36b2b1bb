// CORN (Shi, Cao and Raschka, 2021): output k is P(y > k | y >= k), and q_k is their product, so
// outputs never cross. Task k trains only on the rows with y >= k.
#include "ordkit/neural/losses.hpp"
#include "ordkit/neural/model.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::neural {
namespace {

constexpr Readout readout{.exceedance = chained_sigmoids, .native = count_above_half};

class Corn final : public NetworkModel {
public:
  static constexpr About about{
      .name = "corn",
      .summary = "A network of conditional probabilities, each trained on the rows that reach it",
      .example = "corn(hidden=[32,16],epochs=30)",
      .takes_weights = true,
      .takes_categories = true,
      .state_version = 2};

  using Options = NetworkOptions;

  Corn(const Options& options, const Dataset& data, const Context& context)
      : NetworkModel(readout, ActiveTaskLoss(data.levels()), options, data, context) {}

  Corn(Reader& in, const Context& /*context*/) : NetworkModel(readout, in) {}
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Corn)

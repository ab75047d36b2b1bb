// CORAL (Cao, Mirjalili and Raschka, 2020): q_k = sigmoid(g(x) + b_k), with one shared g and the
// weighted sum of the cross-entropies. The biases are kept in order, so outputs never cross.
#include "ordkit/neural/losses.hpp"
#include "ordkit/neural/model.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::neural {
namespace {

constexpr Readout readout{
    .shared_score = true, .exceedance = independent_sigmoids, .native = count_above_half};

class Coral final : public NetworkModel {
public:
  static constexpr About about{.name = "coral",
                               .summary = "A network with one score and ordered biases",
                               .example = "coral(hidden=[32,16],epochs=30)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .state_version = 2};

  using Options = WeightedTaskOptions;

  Coral(const Options& options, const Dataset& data, const Context& context)
      : NetworkModel(readout, ThresholdLoss(task_weights(options.tasks, data)), options, data,
                     context) {}

  Coral(Reader& in, const Context& /*context*/) : NetworkModel(readout, in) {}
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Coral)

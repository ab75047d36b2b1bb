// CORAL (Cao, Mirjalili and Raschka, 2020): q_k = sigmoid(g(x) + b_k), with one shared g and the
// weighted sum of the cross-entropies. The biases are kept in order, so outputs never cross.
#include "ordkit/neural.hpp"

namespace ordkit::neural {
namespace {

class Coral final : public ThresholdHead {
public:
  static constexpr About about{.name = "coral",
                               .summary = "A network with one score and ordered biases",
                               .example = "coral(hidden=[32,16],epochs=30)",
                               .state_version = 2};
  static constexpr Readout readout{
      .shared_score = true, .exceedance = independent_sigmoids, .native = count_above_half};

  using Options = WeightedTaskOptions;

  Coral(const Options& options, const Dataset& data)
      : ThresholdHead(task_weights(options.tasks, data)) {}
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Model<ordkit::neural::Coral>)

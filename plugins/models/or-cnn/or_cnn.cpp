// OR-CNN (Niu et al., 2016): K - 1 independent sigmoids for 1[y > k], with the weighted sum of
// their cross-entropies. The rank is the count of outputs above 0.5. Outputs may cross.
#include "ordkit/neural.hpp"

namespace ordkit::neural {
namespace {

class OrCnn final : public ThresholdHead {
public:
  static constexpr About about{.name = "or-cnn",
                               .summary = "A network with an independent output for each threshold",
                               .example = "or-cnn(hidden=[32,16],epochs=30)",
                               .state_version = 2};
  static constexpr Readout readout{.exceedance = independent_sigmoids, .native = count_above_half};

  using Options = WeightedTaskOptions;

  OrCnn(const Options& options, const Dataset& data)
      : ThresholdHead(task_weights(options.tasks, data)) {}
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Model<ordkit::neural::OrCnn>)

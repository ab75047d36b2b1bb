// OR-CNN (Niu et al., 2016): K - 1 independent sigmoids for 1[y > k], with the weighted sum of
// their cross-entropies. The rank is the count of outputs above 0.5. Outputs may cross.
#include "ordkit/neural/losses.hpp"
#include "ordkit/neural/model.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::neural {
namespace {

constexpr Readout readout{.exceedance = independent_sigmoids, .native = count_above_half};

class OrCnn final : public NetworkModel {
public:
  static constexpr About about{.name = "or-cnn",
                               .summary = "A network with an independent output for each threshold",
                               .example = "or-cnn(hidden=[32,16],epochs=30)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .state_version = 2};

  using Options = WeightedTaskOptions;

  OrCnn(const Options& options, const Dataset& data, const Context& context)
      : NetworkModel(readout, ThresholdLoss(task_weights(options.tasks, data)), options, data,
                     context) {}

  OrCnn(Reader& in, const Context& /*context*/) : NetworkModel(readout, in) {}
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::OrCnn)

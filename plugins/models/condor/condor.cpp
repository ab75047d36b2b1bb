// CONDOR (Jenkinson et al., 2021): CORN's chain of conditional probabilities, trained either on
// -log p_y, which is CORN's loss with another divisor, or on the cross-entropies of the products.
#include "ordkit/neural/losses.hpp"
#include "ordkit/neural/model.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::neural {
namespace {

constexpr Readout readout{.exceedance = chained_sigmoids, .native = count_above_half};

enum class LossKind : std::uint8_t { nll, marginal };

class Condor final : public NetworkModel {
public:
  static constexpr About about{
      .name = "condor",
      .summary = "A network of conditional probabilities, trained on their products",
      .example = "condor(hidden=[32,16],epochs=30)",
      .takes_weights = true,
      .takes_categories = true,
      .state_version = 2};

  struct Options : NetworkOptions {
    LossKind loss = LossKind::nll;
    TaskWeights tasks = TaskWeights::uniform;

    void declare(Parameters& parameters) {
      NetworkOptions::declare(parameters);
      parameters
          .choice("loss", loss, {"nll", "marginal"},
                  "The likelihood, or each threshold's cross-entropy")
          .tune_among({"nll", "marginal"});
      declare_task_weights(parameters, tasks);
    }

    [[nodiscard]] std::unique_ptr<Loss> make_loss(const Dataset& data) const {
      if (loss == LossKind::marginal) {
        return std::make_unique<MarginalLoss>(task_weights(tasks, data));
      }
      if (tasks != TaskWeights::uniform) throw Error("task_weights needs loss=marginal");
      return std::make_unique<LikelihoodLoss>();
    }
  };

  Condor(const Options& options, const Dataset& data, const Context& context)
      : NetworkModel(readout, *options.make_loss(data), options, data, context) {}

  Condor(Reader& in, const Context& /*context*/) : NetworkModel(readout, in) {}
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Condor)

// CONDOR (Jenkinson et al., 2021): CORN's chain of conditional probabilities, trained either on
// -log p_y, which is CORN's loss with another divisor, or on the cross-entropies of the products.
#include "ordkit/neural.hpp"

namespace ordkit::neural {
namespace {

enum class LossKind : std::uint8_t { nll, marginal };

class Condor final : public ChainHead {
public:
  static constexpr About about{
      .name = "condor",
      .summary = "A network of conditional probabilities, trained on their products",
      .example = "condor(hidden=[32,16],epochs=30)",
      .state_version = 2};
  static constexpr Readout readout{.exceedance = chained_sigmoids, .native = count_above_half};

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
  };

  Condor(const Options& options, const Dataset& data)
      : kind_(options.loss), lambda_(task_weights(options.tasks, data)) {
    if (kind_ == LossKind::nll && options.tasks != TaskWeights::uniform) {
      throw Error("task_weights needs loss=marginal");
    }
  }

  Real loss(std::span<const Real> z, Real rank, std::span<Real> gradient) const override {
    return kind_ == LossKind::nll ? ChainHead::loss(z, rank, gradient)
                                  : marginal_loss(z, rank, lambda_, gradient);
  }

private:
  LossKind kind_;
  std::vector<float> lambda_;
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Model<ordkit::neural::Condor>)

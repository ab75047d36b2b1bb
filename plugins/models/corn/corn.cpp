// CORN (Shi, Cao and Raschka, 2021): output k is P(y > k | y >= k), and q_k is their product, so
// outputs never cross. Task k trains only on the rows with y >= k.
#include "ordkit/neural.hpp"

namespace ordkit::neural {
namespace {

class Corn final : public ChainHead {
public:
  static constexpr About about{
      .name = "corn",
      .summary = "A network of conditional probabilities, each trained on the rows that reach it",
      .example = "corn(hidden=[32,16],epochs=30)",
      .state_version = 2};
  static constexpr Readout readout{.exceedance = chained_sigmoids, .native = count_above_half};

  using Options = NetworkOptions;

  Corn(const Options& /*options*/, const Dataset& data) : tasks_(data.levels() - 1) {}

  /// The loss is averaged over the active pairs of row and task.
  [[nodiscard]] Real terms(Real rank) const override { return min(rank + 1, tasks_); }

private:
  Real tasks_;
};

}  // namespace
}  // namespace ordkit::neural

ORDKIT_EXPORT(ordkit::neural::Model<ordkit::neural::Corn>)

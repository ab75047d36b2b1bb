#include "ordkit/neural/model.hpp"

#include <functional>

#include "ordkit/neural/pass.hpp"
#include "ordkit/neural/trainer.hpp"

namespace ordkit::neural {

template <class Use>
void NetworkModel::each_row(MatrixView features, const Use& use) const {
  Pass pass(network_, std::min<std::size_t>(features.rows(), 64));
  std::vector<double> logits(network_.logits());
  std::vector<double> q(levels_ - 1);
  for (std::size_t first = 0; first < features.rows(); first += pass.capacity()) {
    const std::size_t count = std::min(pass.capacity(), features.rows() - first);
    for (std::size_t i = 0; i < count; ++i) {
      inputs_.encoder().write(features.row(first + i), pass.input(i));
      inputs_.add_ramps(pass.input(i));
    }
    pass.forward();
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < logits.size(); ++k) logits[k] = pass.logit(i, k);
      if (std::ranges::any_of(logits, [](double z) { return std::isnan(z); })) {
        throw Error("the network's output is not a number");
      }
      readout_.exceedance(logits, q);
      use(first + i, logits, q);
    }
  }
}

NetworkModel::NetworkModel(const Readout& readout, const Loss& loss, const NetworkOptions& options,
                           const Dataset& data, const Context& context)
    : NetworkModel(readout, loss, options, data, EncodedRows(data, Encoding::network), context) {}

NetworkModel::NetworkModel(const Readout& readout, const Loss& loss, const NetworkOptions& options,
                           const Dataset& data, const EncodedRows& encoded, const Context& context)
    : readout_(readout),
      levels_(data.levels()),
      // A paper's own rule knows no costs, and so could not be balanced.
      rule_(data.balanced && options.decision == Rule::native ? Rule::cost : options.decision),
      decision_(rule_ == Rule::mode ? DecisionRule::mode : DecisionRule::cost, data),
      inputs_(encoded, options.bins),
      network_(inputs_.width(), options.hidden, levels_ - 1 + readout.extra_outputs,
               readout.shared_score, options.activation),
      report_(train(network_, loss, inputs_, options, data, encoded, context)) {
  if (!data.detailed) return;
  const std::size_t rows = std::min<std::size_t>(data.rows(), 2'000);
  double crossed = 0;
  each_row(data.features.slice(0, rows),
           [&](std::size_t /*row*/, std::span<const double> /*logits*/, std::span<const double> q) {
             crossed += std::ranges::is_sorted(q, std::greater{}) ? 0 : 1;
           });
  report_.scalar("share of rows whose outputs cross", crossed / static_cast<double>(rows));
}

NetworkModel::NetworkModel(const Readout& readout, Reader& in)
    : readout_(readout),
      levels_(in.levels()),
      rule_(in.choice(Rule::native)),
      decision_(in),
      inputs_(in),
      network_(Network::load(in, inputs_.width(), levels_ - 1 + readout.extra_outputs,
                             readout.shared_score)) {}

Prediction NetworkModel::predict(MatrixView features, const Context& context) const {
  Prediction prediction{.ranks = std::vector<Rank>(features.rows()),
                        .probabilities = Matrix(features.rows(), levels_)};
  context.parallel_chunks(features.rows(), 2'048, [&](std::size_t begin, std::size_t end) {
    each_row(features.slice(begin, end),
             [&](std::size_t i, std::span<const double> logits, std::span<double> q) {
               const Rank native = readout_.native(logits, q);
               // Sorting mends a crossing, and only moves q closer to any truth that is in order.
               std::ranges::sort(q, std::greater{});
               const auto p = prediction.probabilities.row(begin + i);
               probabilities_from_exceedance(q, p);
               prediction.ranks[begin + i] = rule_ == Rule::native ? native : decision_.choose(p);
             });
  });
  return prediction;
}

}  // namespace ordkit::neural

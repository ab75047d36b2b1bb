#include "ordkit/neural/model.hpp"

#include "ordkit/simd/tile.hpp"
#include "trainer.hpp"

namespace ordkit::neural {
namespace {

/// Runs the readout once on zeros, so that a wrong number of logits fails before training.
Readout tried(const Readout& readout, std::size_t levels) {
  if ((readout.probabilities == nullptr) == (readout.exceedance == nullptr)) {
    throw Error("a readout gives either probabilities or exceedance");
  }
  const std::vector<double> logits(levels - 1 + readout.extra_outputs);
  std::vector<double> written(readout.exceedance != nullptr ? levels - 1 : levels);
  (readout.exceedance != nullptr ? readout.exceedance : readout.probabilities)(logits, written);
  return readout;
}

}  // namespace

template <class Use>
void NetworkModel::each_row(MatrixView features, const Use& use) const {
  constexpr std::size_t rows_at_once = 8 * simd::tile_rows;
  for (std::size_t first = 0; first < features.rows(); first += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, features.rows() - first);
    ScratchVector<float> inputs(count * inputs_.width());
    for (std::size_t i = 0; i < count; ++i) {
      float* const row = inputs.data() + i * inputs_.width();
      inputs_.encoder().write(features.row(first + i), row);
      inputs_.add_ramps(row);
    }
    const ScratchVector<double> all = evaluator_.logits(std::move(inputs), count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto logits = std::span(all).subspan(i * network_.logits(), network_.logits());
      if (std::ranges::any_of(logits, [](double z) { return std::isnan(z); })) {
        throw Error("the network's output is not a number");
      }
      use(first + i, logits);
    }
  }
}

NetworkModel::NetworkModel(const Readout& readout, const Head& head, const NetworkOptions& options,
                           const Dataset& data, const Context& context)
    : NetworkModel(readout, head, options, data, EncodedRows(data, Encoding::network), context) {}

NetworkModel::NetworkModel(const Readout& readout, const Head& head, const NetworkOptions& options,
                           const Dataset& data, const EncodedRows& encoded, const Context& context)
    : InPlaceModel(data.levels()),
      readout_(tried(readout, data.levels())),
      // A paper's own rule knows no costs, and so could not be balanced.
      rule_(data.balanced && options.decision == Rule::native ? Rule::cost : options.decision),
      decision_(rule_ == Rule::cost ? DecisionRule::cost : DecisionRule::mode, data),
      inputs_(encoded, options.bins),
      network_(inputs_.width(), options.hidden, levels() - 1 + readout.extra_outputs,
               readout.shared_score, options.activation),
      report_(train(network_, head, inputs_, options, data, encoded, context)) {
  if (!data.detailed || readout.exceedance == nullptr) return;
  const std::size_t rows = std::min<std::size_t>(data.rows(), 2'000);
  double crossed = 0;
  std::vector<double> q(levels() - 1);
  each_row(data.features.slice(0, rows), [&](std::size_t /*row*/, std::span<const double> logits) {
    readout_.exceedance(logits, q);
    crossed += std::ranges::is_sorted(q, std::greater{}) ? 0 : 1;
  });
  report_.scalar("share of rows whose outputs cross", crossed / static_cast<double>(rows));
}

NetworkModel::NetworkModel(const Readout& readout, Reader& in)
    : InPlaceModel(in.levels()),
      readout_(readout),
      rule_(in.choice(Rule::native)),
      decision_(in),
      inputs_(in),
      network_(Network::load(in, inputs_.width(), levels() - 1 + readout.extra_outputs,
                             readout.shared_score)) {}

void NetworkModel::predict_into(MatrixView features, const PredictionView& out,
                                const Context& context) const {
  context.parallel_chunks(features.rows(), 2'048, [&](std::size_t begin, std::size_t end) {
    each_row(features.slice(begin, end), [&](std::size_t i, std::span<const double> logits) {
      const std::span<double> p = out.row(begin + i);
      const bool is_cumulative = readout_.exceedance != nullptr;
      const std::span<double> written = p.first(p.size() - (is_cumulative ? 1 : 0));
      (is_cumulative ? readout_.exceedance : readout_.probabilities)(logits, written);
      const bool has_own_rule = rule_ == Rule::native && readout_.native != nullptr;
      if (has_own_rule) out.ranks[begin + i] = readout_.native(logits, written);
      if (is_cumulative) {
        sort_exceedance(written);
        probabilities_from_exceedance(written, p);
      }
      if (!has_own_rule) out.ranks[begin + i] = decision_.choose(p);
    });
  });
}

}  // namespace ordkit::neural

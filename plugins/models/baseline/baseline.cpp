// Gives every row the distribution of the training levels: the score that a model must beat.
#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

/// One answer for all rows is monotone, however it is chosen.
Dataset without_schema(Dataset data) {
  data.schema = {};
  return data;
}

class Baseline final : public InPlaceModel {
public:
  static constexpr About about{
      .name = "baseline",
      .summary = "Ignores the features and predicts the training distribution",
      .takes_weights = true,
      .takes_categories = true,
      .keeps_monotone = true};

  struct Options {
    DecisionRule decision = DecisionRule::cost;

    void declare(Parameters& parameters) { declare_decision(parameters, decision); }
  };

  Baseline(const Options& options, const Dataset& data, const Context& /*context*/)
      : InPlaceModel(data.levels()),
        shares_(level_weights(data)),
        decision_(options.decision, without_schema(data)) {
    const double total = total_weight(data);
    std::vector<Report::Row> rows;
    for (std::size_t k = 0; k < shares_.size(); ++k) {
      shares_[k] /= total;
      rows.push_back({data.level_label(k), shares_[k]});
    }
    report_
        .scalar("prediction", data.level_label(static_cast<std::size_t>(decision_.choose(shares_))))
        .table("levels", {"level", "share"}, rows);
  }

  Baseline(Reader& in, const Context& /*context*/)
      : InPlaceModel(in.levels()), shares_(in.vector<double>(in.levels())), decision_(in) {}

  void save(Writer& out) const override { out.write(shares_, decision_); }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& /*context*/) const override {
    for (std::size_t i = 0; i < features.rows(); ++i) {
      std::ranges::copy(shares_, out.row(i).begin());
    }
    std::ranges::fill(out.ranks, decision_.choose(shares_));
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  std::vector<double> shares_;
  Decision decision_;
  Report report_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Baseline)

// Any model, with intervals that are calibrated on inner folds. It predicts as that model does.
#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

class Conformal final : public InPlaceModel,
                        public Intervals,
                        public UsedColumns,
                        public SamplingError {
public:
  static constexpr About about{.name = "conformal",
                               .summary = "Any model, with intervals calibrated on inner folds",
                               .example = "conformal(ordered-logit)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true};

  struct Options {
    std::string model;

    void declare(Parameters& parameters) {
      parameters.component("model", model, Kind::model, "What to give intervals to");
    }
  };

  Conformal(const Options& options, const Dataset& data, const Context& context)
      : InPlaceModel(data.levels()),
        model_(fit_component<OrdinalModel>(options.model, data, context.part("", 0.25))),
        intervals_(data, hold_out_folds(options.model, data, context.part("", 0.75))) {}

  Conformal(Reader& in, const Context& context)
      : InPlaceModel(in.levels()),
        model_(load_component<OrdinalModel>(in, context)),
        intervals_(in, model_->has_probabilities()) {}

  void save(Writer& out) const override { out.write(*model_, intervals_); }
  [[nodiscard]] Report report() const override {
    return Report(report_).child("model", model_->report());
  }

  [[nodiscard]] bool has_probabilities() const override { return model_->has_probabilities(); }
  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    model_->predict_into(features, out, context);
  }

  [[nodiscard]] bool has_intervals() const noexcept override { return true; }
  [[nodiscard]] Interval around(Rank rank, std::span<const double> probabilities,
                                double coverage) const noexcept override {
    return intervals_.around(rank, probabilities, coverage);
  }

  [[nodiscard]] bool uses(std::size_t column) const noexcept override {
    return uses_column(*model_, column);
  }

  [[nodiscard]] std::size_t sources() const noexcept override {
    return error_ == nullptr ? 0 : error_->sources();
  }
  [[nodiscard]] double degrees() const noexcept override { return error_->degrees(); }
  [[nodiscard]] bool covers(std::span<const double> row) const noexcept override {
    return error_->covers(row);
  }
  void add_moves(MatrixView rows, std::span<const double> weights, double* moves) const override {
    error_->add_moves(rows, weights, moves);
  }

private:
  std::vector<HeldOutPrediction> hold_out_folds(const std::string& spec, const Dataset& data,
                                                const Context& context) {
    const Split split = folds_holding_out(10'000, inner_folds(data, context));
    std::vector<HeldOutPrediction> folds(split.folds.size());
    context.parallel_for(folds.size(), [&](std::size_t f) {
      const std::vector<std::size_t>& test = split.folds[f].test;
      const auto model = fit_fold<OrdinalModel>(spec, data, split, f, context);
      if (model->has_probabilities() != model_->has_probabilities()) {
        throw Error(spec, " gives probabilities on some rows and not on others");
      }
      folds[f] = {test, model->predict(gather_rows(data.features, test), context)};
    });
    std::size_t count = 0;
    for (const Fold& fold : split.folds) count += fold.test.size();
    report_.note(split.note)
        .scalar("rows held out", count)
        .scalar("out-of-fold mae", mean_absolute_error(data, folds));
    return folds;
  }

  Report report_;
  std::unique_ptr<const OrdinalModel> model_;
  const SamplingError* error_ = sampling_error_of(*model_);
  ConformalIntervals intervals_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Conformal)

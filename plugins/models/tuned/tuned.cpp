// Searches a model's declared ranges by TPE (Bergstra et al., 2011), from its defaults on. Every
// trial is scored on the same inner folds with the same seeds, and the best is refitted on all
// rows.
#include <cmath>
#include <limits>
#include <map>

#include "ordkit/sdk.hpp"
#include "space.hpp"

namespace ordkit::tuning {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Options {
  std::string model;
  std::size_t trials = 50;
  Metric metric = Metric::cost;

  void declare(Parameters& parameters) {
    parameters.component("model", model, Kind::model,
                         "The model; the parameters that it is given stay fixed");
    parameters.integer("trials", trials, "Settings to try, from the defaults on").range(1, 10'000);
    parameters.choice("metric", metric, {metric_names.begin(), metric_names.end()},
                      "What to optimise; without --cost, cost is the MAE");
  }
};

class Search {
public:
  Search(const Options& options, const Dataset& data, const Context& context)
      : options_(options),
        data_(data),
        context_(context),
        space_(describe_component(Kind::model, options.model, context).json),
        split_(inner_folds(data, context)) {}

  /// Gives the winning spec, and reports the trials.
  std::string run(Report& report) {
    if (space_.dimensions().empty()) {
      context_.warn(concat(options_.model, " has nothing left to tune, and is fitted as it is"));
      return options_.model;
    }
    context_.note(concat("up to ", options_.trials * split_.folds.size() + 1, " fits of ",
                         options_.model, ": ", options_.trials, " trials on ", split_.folds.size(),
                         " folds, then the best on all rows"));
    tpe::Sampler sampler(space_.dimensions(), data_.seed);
    for (std::size_t trial = 1; trial <= options_.trials; ++trial) {
      const tpe::Point point = trial == 1 ? space_.defaults() : sampler.ask();
      sampler.tell(point, try_out(trial, trial == 1 ? nullptr : &point));
    }
    if (best_loss_ == infinity) throw Error(first_failure_, " (every trial failed)");
    if (failures_ > 0) {
      context_.warn(
          concat(failures_, " of ", options_.trials, " trials failed, such as ", first_failure_));
    }

    const std::string best = spec_text(describe_component(Kind::model, best_spec_, context_).json);
    std::vector<std::string> columns{"trial", std::string(name_of(options_.metric))};
    columns.insert(columns.end(), space_.names().begin(), space_.names().end());
    report.scalar("best spec", best)
        .scalar(concat("inner ", columns[1]), sign() * best_loss_)
        .scalar("failed trials", failures_)
        .note(split_.note)
        .table("trials", columns, rows_)
        .series({.name = "search",
                 .x_label = "trial",
                 .y_label = columns[1],
                 .x = numbers_,
                 .lines = {{"best so far", bests_}}});
    return best;
  }

private:
  [[nodiscard]] double sign() const { return higher_is_better(options_.metric) ? -1 : 1; }

  /// Gives the trial's loss, which is infinite if it fails.
  double try_out(std::size_t trial, const tpe::Point* point) {
    const std::string spec = space_.spec(point);
    const Context context =
        context_.part(concat("trial ", trial), 1 / (static_cast<double>(options_.trials) + 0.3));
    const auto [known, is_new] = losses_.try_emplace(spec, infinity);
    double& loss = known->second;
    try {
      if (is_new) loss = sign() * cross_validate(spec, context);
    } catch (const Error& failure) {
      if (first_failure_.empty()) first_failure_ = failure.what();
    }
    if (!is_new) context.advance(1);
    failures_ += loss == infinity ? 1 : 0;
    if (loss < best_loss_) {
      best_loss_ = loss;
      best_spec_ = spec;
    }
    Report::Row& row = rows_.emplace_back(space_.values(point));
    row.insert(row.begin(), {trial, sign() * loss});
    numbers_.push_back(static_cast<double>(trial));
    bests_.push_back(sign() * best_loss_);
    return loss;
  }

  [[nodiscard]] double cross_validate(const std::string& spec, const Context& context) const {
    std::vector<Tally> tallies(split_.folds.size(), Tally(data_.levels()));
    context.parallel_for(tallies.size(), [&](std::size_t f) {
      const auto model = fit_fold<OrdinalModel>(spec, data_, split_, f, context);
      if (needs_probabilities(options_.metric) && !model->has_probabilities()) {
        throw Error(name_of(options_.metric), " needs probabilities, and ", options_.model,
                    " gives none");
      }
      const Subset test(data_, split_.folds[f].test);
      tallies[f] = Tally(test.data(), model->predict(test.data().features, context));
    });
    for (std::size_t f = 1; f < tallies.size(); ++f) tallies[0] += tallies[f];
    const double value = tallies[0].value(options_.metric, data_.level_values, data_.costs);
    if (std::isnan(value)) throw Error(name_of(options_.metric), " is undefined on these rows");
    return value;
  }

  const Options& options_;
  const Dataset& data_;
  const Context& context_;
  Space space_;
  Split split_;
  std::map<std::string, double> losses_;
  std::string best_spec_, first_failure_;
  double best_loss_ = infinity;
  std::size_t failures_ = 0;
  std::vector<Report::Row> rows_;
  std::vector<double> numbers_, bests_;
};

class Tuned final : public InPlaceModel, public UsedColumns, public Intervals {
public:
  static constexpr About about{.name = "tuned",
                               .summary = "Any model, with its parameters chosen on inner folds",
                               .example = "tuned(knn+round,trials=12)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true};
  using Options = tuning::Options;

  Tuned(const Options& options, const Dataset& data, const Context& context)
      : InPlaceModel(data.levels()) {
    const std::string best = Search(options, data, context).run(report_);
    model_ = fit_component<OrdinalModel>(best, data, context);
  }

  Tuned(Reader& in, const Context& context)
      : InPlaceModel(in.levels()), model_(load_component<OrdinalModel>(in, context)) {}

  void save(Writer& out) const override { model_->save(out); }
  [[nodiscard]] bool has_probabilities() const override { return model_->has_probabilities(); }
  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    model_->predict_into(features, out, context);
  }
  [[nodiscard]] bool has_intervals() const noexcept override {
    return intervals_of(*model_) != nullptr;
  }
  [[nodiscard]] Interval around(Rank rank, std::span<const double> probabilities,
                                double coverage) const noexcept override {
    return intervals_of(*model_)->around(rank, probabilities, coverage);
  }
  [[nodiscard]] bool uses(std::size_t column) const noexcept override {
    return uses_column(*model_, column);
  }
  [[nodiscard]] Report report() const override {
    return Report(report_).child("best", model_->report());
  }

private:
  Report report_;
  std::unique_ptr<const OrdinalModel> model_;
};

}  // namespace
}  // namespace ordkit::tuning

ORDKIT_EXPORT(ordkit::tuning::Tuned)

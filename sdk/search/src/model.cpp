#include "ordkit/search/model.hpp"

#include <cmath>
#include <limits>
#include <map>

#include "ordkit/sdk.hpp"
#include "space.hpp"

namespace ordkit::search {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class Search final : public Trials {
public:
  Search(const SearchOptions& options, const Dataset& data, const Context& context)
      : options_(options),
        data_(data),
        context_(context),
        space_(describe_component(Kind::model, options.model, context).json),
        split_(inner_folds(data, context)) {}

  [[nodiscard]] const std::vector<Dimension>& space() const override { return space_.dimensions(); }
  [[nodiscard]] std::uint64_t seed() const override { return data_.seed; }
  [[nodiscard]] std::size_t left() const override { return options_.trials - history_.size(); }
  [[nodiscard]] const std::vector<Trial>& history() const override { return history_; }
  [[nodiscard]] const Trial& best() const override {
    return *std::ranges::min_element(history_, {}, &Trial::loss);
  }

  double run(Point point) override {
    if (left() == 0) {
      throw Error("its strategy ran more than its ", plural(options_.trials, "trial"));
    }
    if (point.size() != space().size() || !all_finite(point)) {
      throw Error("its strategy must give a finite number for each of ",
                  plural(space().size(), "dimension"));
    }
    for (std::size_t d = 0; d < point.size(); ++d) point[d] = space()[d].nearest(point[d]);
    const double loss = try_out(history_.size() + 1, &point);
    return history_.emplace_back(Trial{std::move(point), loss}).loss;
  }

  /// Gives the winning spec, and reports the trials.
  std::string follow(const std::function<void(Trials&)>& strategy, Report& report) {
    if (space_.dimensions().empty()) {
      context_.warn(concat(options_.model, " has nothing left to tune, and is fitted as it is"));
      return options_.model;
    }
    context_.note(concat("up to ", options_.trials * split_.folds.size() + 1, " fits of ",
                         options_.model, ": ", options_.trials, " trials on ", split_.folds.size(),
                         " folds, then the best on all rows"));
    // Defaults may lie outside a declared range, but the user's own is binding.
    if (space_.is_users_own()) {
      run(space_.defaults());
    } else {
      history_.push_back({space_.defaults(), try_out(1, nullptr)});
    }
    strategy(*this);
    if (best_loss_ == infinity) throw Error(first_failure_, " (every trial failed)");
    const auto failures = std::ranges::count(history_, infinity, &Trial::loss);
    if (failures > 0) {
      context_.warn(
          concat(failures, " of ", history_.size(), " trials failed, such as ", first_failure_));
    }

    const std::string best = spec_text(describe_component(Kind::model, best_spec_, context_).json);
    std::vector<std::string> columns{"trial", std::string(name_of(options_.metric))};
    for (const Dimension& dimension : space()) columns.push_back(dimension.name);
    report.scalar("best spec", best)
        .scalar(concat("inner ", columns[1]), sign() * best_loss_)
        .scalar("failed trials", failures)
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
  double try_out(std::size_t trial, const Point* point) {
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

  const SearchOptions& options_;
  const Dataset& data_;
  const Context& context_;
  Space space_;
  Split split_;
  std::vector<Trial> history_;
  std::map<std::string, double> losses_;
  std::string best_spec_, first_failure_;
  double best_loss_ = infinity;
  std::vector<Report::Row> rows_;
  std::vector<double> numbers_, bests_;
};

}  // namespace

TunedModel::TunedModel(const std::function<void(Trials&)>& strategy, const SearchOptions& options,
                       const Dataset& data, const Context& context)
    : InPlaceModel(data.levels()),
      model_(fit_component<OrdinalModel>(Search(options, data, context).follow(strategy, report_),
                                         data, context)) {}

TunedModel::TunedModel(Reader& in, const Context& context)
    : InPlaceModel(in.levels()), model_(load_component<OrdinalModel>(in, context)) {}

}  // namespace ordkit::search

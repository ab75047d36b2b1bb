// A mixture of unlike models, with the weights that score best out of fold. A member's own
// prediction is half a fit on all rows, and half the mean of its fold models, where those are small
// enough to keep.
#include <set>

#include "ordkit/sdk.hpp"
#include "recipe.hpp"
#include "trials.hpp"

namespace ordkit::mixing {
namespace {

/// Null for a member without weight, and for one that fails but has fold models to stand in.
std::vector<ModelPointer> refit(const std::vector<Member>& members, Dataset data,
                                const Context& context) {
  data.detailed = false;
  data.trial = true;
  const auto count = members.size() - std::ranges::count(members, 0.0, &Member::weight);
  const Context each = context.part("all rows", 1 / static_cast<double>(count));
  std::vector<ModelPointer> models(members.size());
  context.parallel_for(members.size(), [&](std::size_t m) {
    if (members[m].weight == 0) return;
    try {
      models[m] = fit_component<OrdinalModel>(members[m].spec, data, each);
    } catch (const Error& failure) {
      if (!members[m].keeps_folds()) throw;
      context.warn(concat(members[m].spec, " predicts by its fold models alone: ", failure.what()));
    }
  });
  return models;
}

class Auto final : public InPlaceModel, public Intervals {
public:
  static constexpr About about{
      .name = "auto",
      .summary = "A mixture of linear, forest, boosted and neural models, weighted on inner folds",
      .example = "auto(members=[ordered-logit,cumulative-forest(trees=30)])",
      .takes_weights = true,
      .takes_categories = true,
      .keeps_monotone = true,
      .state_version = 2};

  struct Options {
    std::vector<std::string> members;
    DecisionRule decision = DecisionRule::cost;

    void declare(Parameters& parameters) {
      parameters
          .components("members", members, Kind::model,
                      "Models with probabilities; if none, a set that suits the table's shape")
          .at_most(32);
      declare_decision(parameters, decision);
    }
  };

  Auto(const Options& options, const Dataset& data, const Context& context)
      : InPlaceModel(data.levels()), decision_(options.decision, data) {
    Trials trials(options.members.empty() ? installed_defaults(data, context) : options.members,
                  data, decision_, context.part("", 0.7));
    report_.note(trials.note);
    intervals_.emplace(data, trials.held_out);
    for (const std::string& failure : trials.failures) tell(failure, context);
    std::vector<ModelPointer> refits = refit(trials.members, data, context.part("", 0.3));
    std::vector<Report::Row> rows;
    for (std::size_t m = 0; m < refits.size(); ++m) {
      Member& member = trials.members[m];
      rows.push_back({member.spec, member.weight, member.rps, member.mae, member.folds.size()});
      if (member.weight > 0) adopt(member, std::move(refits[m]));
    }
    report_.scalar("folds", trials.folds())
        .scalar("out-of-fold rps", trials.rps)
        .scalar("out-of-fold mae", trials.mae)
        .scalar("models kept, with those of folds", models_.size())
        .table("members", {"member", "weight", "out-of-fold rps", "out-of-fold mae", "folds"},
               rows);
  }

  Auto(Reader& in, const Context& context)
      : InPlaceModel(in.levels()), decision_(in), weights_(in.vector<double>()) {
    Reader::require(!weights_.empty() &&
                        std::ranges::all_of(weights_, [](double weight) { return weight >= 0; }),
                    "the members' weights");
    while (models_.size() < weights_.size()) {
      models_.push_back(load_component<OrdinalModel>(in, context));
      Reader::require(models_.back()->has_probabilities(), "a member gives no probabilities");
    }
    if (in.version() > 1 && in.read<bool>()) intervals_.emplace(in, /*has_probabilities=*/true);
  }

  void save(Writer& out) const override {
    out.write(decision_, weights_);
    for (const ModelPointer& model : models_) out.write(*model);
    out.write(intervals_.has_value());
    if (intervals_) out.write(*intervals_);
  }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    const std::span<double> mixed = out.probabilities;
    std::ranges::fill(mixed, 0);
    ScratchVector<double> part(mixed.size());
    for (std::size_t m = 0; m < models_.size(); ++m) {
      models_[m]->predict_into(features, {out.ranks, part, levels()}, context);
      for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i] += weights_[m] * part[i];
    }
    decision_.decide_in_place(out);
  }

  [[nodiscard]] bool has_intervals() const noexcept override { return intervals_.has_value(); }
  [[nodiscard]] Interval around(Rank rank, std::span<const double> probabilities,
                                double coverage) const noexcept override {
    return intervals_ ? intervals_->around(rank, probabilities, coverage) : Interval{};
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  void adopt(Member& member, ModelPointer whole) {
    const bool keeps_folds = member.keeps_folds();
    report_.child(whole ? "on all rows" : "on one fold",
                  (whole ? whole : member.folds.front().model)->report());
    const double share = whole && keeps_folds ? member.weight / 2 : member.weight;
    for (Attempt& fold : member.folds) {
      if (!keeps_folds) break;
      models_.push_back(std::move(fold.model));
      weights_.push_back(share / static_cast<double>(member.folds.size()));
    }
    if (!whole) return;
    models_.push_back(std::move(whole));
    weights_.push_back(share);
  }

  void tell(const std::string& sentence, const Context& context) {
    context.warn(sentence);
    report_.note(sentence);
  }

  std::vector<std::string> installed_defaults(const Dataset& data, const Context& context) {
    std::vector<std::string> specs;
    std::set<std::string> absent;
    for (const std::string& spec : default_members(data)) {
      try {
        describe_component(Kind::model, spec, context);
        specs.push_back(spec);
      } catch (const Error&) {
        absent.insert(spec.substr(0, spec.find('(')));
      }
    }
    for (const std::string& name : absent) {
      tell(concat("the default member ", name, " is not installed, and is left out"), context);
    }
    if (specs.empty()) {
      throw Error("none of the default members is installed; name some, as in auto(members=[a,b])");
    }
    return specs;
  }

  Decision decision_;
  std::vector<double> weights_;
  std::vector<ModelPointer> models_;
  std::optional<ConformalIntervals> intervals_;  ///< Version 1 had none.
  Report report_;
};

}  // namespace
}  // namespace ordkit::mixing

ORDKIT_EXPORT(ordkit::mixing::Auto)

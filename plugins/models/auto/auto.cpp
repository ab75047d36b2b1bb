// A mixture of unlike models. Each member is fitted on every inner fold, and the members'
// probabilities are mixed with the weights that score best out of fold. A member's own prediction
// is half the mean of its fold models, which varies less, and half a refit, which has seen more.
#include "mixing.hpp"
#include "ordkit/sdk.hpp"
#include "recipe.hpp"

namespace ordkit::mixing {
namespace {

using ModelPointer = std::unique_ptr<const OrdinalModel>;

/// One member on one fold.
struct Attempt {
  ModelPointer model;
  Prediction held_out;
  std::string failure;
};

struct Member {
  std::string spec;
  std::vector<Attempt> folds;
  double weight = 0;
  ModelPointer whole{};  ///< Fitted on all rows, or null.
};

Attempt attempt(const std::string& spec, const Dataset& data, const Split& split, std::size_t fold,
                const Context& context) {
  Attempt result;
  try {
    result.model = fit_fold<OrdinalModel>(spec, data, split, fold, context);
    result.held_out =
        result.model->predict(gather_rows(data.features, split.folds[fold].test), context);
  } catch (const Error& failure) {
    result.failure = failure.what();
    return result;
  }
  if (!result.model->has_probabilities()) {
    throw Error("every member must give probabilities, and ", spec, " gives none");
  }
  return result;
}

Errors out_of_fold_errors(const std::vector<Member>& members, const Dataset& data,
                          const Split& split) {
  Errors errors(members.size());
  std::vector<std::span<const double>> rows(members.size());
  for (std::size_t f = 0; f < split.folds.size(); ++f) {
    const std::vector<std::size_t>& test = split.folds[f].test;
    for (std::size_t i = 0; i < test.size(); ++i) {
      for (std::size_t m = 0; m < members.size(); ++m) {
        rows[m] = members[m].folds[f].held_out.probabilities.row(i);
      }
      errors.add(rows, data.rank(test[i]), data.weight(test[i]));
    }
  }
  return errors;
}

double out_of_fold_mae(const Member& member, const Dataset& data, const Split& split) {
  Tally tally(data.levels());
  for (std::size_t f = 0; f < split.folds.size(); ++f) {
    const std::vector<std::size_t>& test = split.folds[f].test;
    for (std::size_t i = 0; i < test.size(); ++i) {
      tally.add(data.ranks[test[i]], member.folds[f].held_out.ranks[i], data.weight(test[i]));
    }
  }
  return tally.value(Metric::mae, data.level_values, data.costs);
}

void refit(std::vector<Member>& members, Dataset data, const Context& context) {
  data.detailed = false;
  data.trial = true;
  data.seed = derive_seed(data.seed, members.front().folds.size());
  const Context each = context.part("all rows", 1 / static_cast<double>(members.size()));
  context.parallel_for(members.size(), [&](std::size_t m) {
    try {
      members[m].whole = fit_component<OrdinalModel>(members[m].spec, data, each);
    } catch (const Error& failure) {
      context.warn(concat(members[m].spec, " predicts by its fold models alone: ", failure.what()));
    }
  });
}

class Auto final : public OrdinalModel {
public:
  static constexpr About about{
      .name = "auto",
      .summary = "A mixture of linear, forest, boosted and neural models, weighted on inner folds",
      .example = "auto(members=[ordered-logit,cumulative-forest(trees=30)])",
      .takes_weights = true,
      .takes_categories = true,
      .keeps_monotone = true};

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
      : levels_(data.levels()), decision_(options.decision, data) {
    const Split split = inner_folds(data, context);
    report_.note(split.note);
    std::vector<Member> members =
        fit_members(options.members.empty() ? installed_defaults(data, context) : options.members,
                    data, split, context);
    const Errors errors = out_of_fold_errors(members, data, split);
    const std::vector<double> weights = errors.select();

    std::vector<Report::Row> rows;
    for (std::size_t m = 0; m < members.size(); ++m) {
      members[m].weight = weights[m];
      rows.push_back({members[m].spec, weights[m], errors.score_alone(m),
                      out_of_fold_mae(members[m], data, split)});
    }
    std::erase_if(members, [](const Member& member) { return member.weight == 0; });
    if (data.rows() <= many_rows) refit(members, data, context.part("", 0.15));
    for (Member& member : members) adopt(member);
    report_.scalar("folds", split.folds.size())
        .scalar("out-of-fold rps", errors.score(weights))
        .table("members", {"member", "weight", "out-of-fold rps", "out-of-fold mae"}, rows);
  }

  Auto(Reader& in, const Context& context)
      : levels_(in.levels()), decision_(in), weights_(in.vector<double>()) {
    while (models_.size() < weights_.size()) {
      models_.push_back(load_component<OrdinalModel>(in, context));
      Reader::require(models_.back()->has_probabilities(), "a member gives no probabilities");
    }
  }

  void save(Writer& out) const override {
    out.write(decision_, weights_);
    for (const ModelPointer& model : models_) out.write(*model);
  }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  [[nodiscard]] Prediction predict(MatrixView features, const Context& context) const override {
    Matrix mixed(features.rows(), levels_);
    const std::span<double> cells = mixed.cells();
    for (std::size_t m = 0; m < models_.size(); ++m) {
      const Matrix part = models_[m]->predict(features, context).probabilities;
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] += weights_[m] * part.cells()[i];
    }
    return decision_.decide(std::move(mixed));
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  void adopt(Member& member) {
    const double half = member.whole ? member.weight / 2 : 0;
    report_.child(member.whole ? "on all rows" : "on the first fold",
                  (member.whole ? member.whole : member.folds.front().model)->report());
    for (Attempt& fold : member.folds) {
      models_.push_back(std::move(fold.model));
      weights_.push_back((member.weight - half) / static_cast<double>(member.folds.size()));
    }
    if (!member.whole) return;
    models_.push_back(std::move(member.whole));
    weights_.push_back(half);
  }

  void tell(const std::string& sentence, const Context& context) {
    context.warn(sentence);
    report_.note(sentence);
  }

  std::vector<std::string> installed_defaults(const Dataset& data, const Context& context) {
    std::vector<std::string> specs;
    for (const std::string& spec : default_members(data)) {
      try {
        describe_component(Kind::model, spec, context);
        specs.push_back(spec);
      } catch (const Error&) {
        tell(concat("the default member ", spec.substr(0, spec.find('(')),
                    " is not installed, and is left out"),
             context);
      }
    }
    if (specs.empty()) {
      throw Error("none of the default members is installed; name some, as in auto(members=[a,b])");
    }
    return specs;
  }

  /// Leaves out a member that fails on any fold, unless it is the last.
  std::vector<Member> fit_members(const std::vector<std::string>& specs, const Dataset& data,
                                  const Split& split, const Context& context) {
    const std::size_t folds = split.folds.size();
    std::vector<Member> members;
    members.reserve(specs.size());
    for (const std::string& spec : specs) members.push_back({spec, std::vector<Attempt>(folds)});
    const Context each = context.part("", 0.85 / static_cast<double>(specs.size()));
    context.parallel_for(specs.size() * folds, [&](std::size_t task) {
      Member& member = members[task / folds];
      member.folds[task % folds] = attempt(member.spec, data, split, task % folds, each);
    });

    for (auto member = members.begin(); member != members.end();) {
      const auto failed =
          std::ranges::find_if_not(member->folds, &std::string::empty, &Attempt::failure);
      if (failed == member->folds.end()) {
        ++member;
        continue;
      }
      if (members.size() == 1) throw Error(failed->failure);
      tell(concat(member->spec, " failed, and is left out: ", failed->failure), context);
      member = members.erase(member);
    }
    return members;
  }

  std::size_t levels_;
  Decision decision_;
  std::vector<double> weights_;
  std::vector<ModelPointer> models_;
  Report report_;
};

}  // namespace
}  // namespace ordkit::mixing

ORDKIT_EXPORT(ordkit::mixing::Auto)

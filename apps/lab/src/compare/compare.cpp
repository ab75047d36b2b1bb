#include "ordkit/lab/compare.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "compare/ranking.hpp"
#include "compare/scoring.hpp"
#include "ordkit/host/spec.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/levels.hpp"
#include "render/messages.hpp"
#include "table/directions.hpp"

namespace ordkit::lab {
namespace {

/// Whether a coefficient for every number and category is more than a fold can soon estimate.
bool needs_penalty(const Design& design) {
  std::size_t coefficients = 0;
  for (const Column& column : design.train->features.columns) {
    const Categories* categories = column.categories();
    const auto is_missing = [](double value) { return std::isnan(value); };
    // A missing category has an indicator too, and a missing number a flag.
    coefficients +=
        categories != nullptr
            ? categories->names.size() + 1
            : 1 + static_cast<std::size_t>(std::ranges::any_of(column.values(), is_missing));
  }
  const auto rows = [](const Fold& fold) { return fold.train.size(); };
  return coefficients >
         std::clamp<std::size_t>(rows(std::ranges::min(design.folds, {}, rows)), 100, 500);
}

std::vector<std::string> default_models(const CompareOptions& options, const Design& design,
                                        const Registry& registry) {
  const std::string logit = needs_penalty(design) ? "ordered-logit(l2=1)" : "ordered-logit";
  // `round` knows no costs.
  const bool has_costs =
      options.fit.balance || design.train->costs != distance_costs(design.train->levels.values);
  const std::string mapper = has_costs ? "+exact" : "+round";
  std::vector<std::string> specs{"ridge+exact",
                                 "knn" + mapper,
                                 logit,
                                 "forest" + mapper,
                                 "ordered-forest",
                                 "cumulative-forest",
                                 "ordinal-boost",
                                 "nnrank",
                                 "or-cnn",
                                 "coral",
                                 "corn",
                                 "condor",
                                 "auto"};
  std::erase_if(specs, [&](const std::string& spec) {
    const std::size_t plus = spec.find('+');
    return !registry.has(spec.substr(0, spec.find_first_of("+("))) ||
           (plus != std::string::npos && !registry.has(spec.substr(plus + 1)));
  });
  if (design.train->directions.empty()) return specs;
  std::erase_if(specs, [&](const std::string& spec) {
    const Json about = parse_json(resolve_spec(spec, Kind::model, registry).description_json());
    // Under other costs, the cheapest level need not follow the probabilities.
    return about["keeps_monotone"] == false || (has_costs && about["gives_probabilities"] == true);
  });
  if (has_costs && registry.has("boost") && registry.has("exact")) {
    specs.emplace_back("boost+exact");
  }
  return specs;
}

/// Runs a model's folds side by side, and scores it.
Entrant evaluate(const Design& design, const std::string& spec, const CompareOptions& options,
                 const Resampling& resampling, const Job& job, const CompareHooks& hooks) {
  job.begin(spec);
  const double saved_before = job.seconds_saved();
  std::vector<FoldResult> results(design.folds.size());
  job.context().parallel_for(results.size(), [&](std::size_t f) {
    const Context context = fold_context(design, f, job.context());
    results[f] = hooks.run_fold ? hooks.run_fold(spec, f, context)
                                : run_fold(design, spec, f, options, context);
  });
  if (hooks.on_results) hooks.on_results(spec, results);

  // Work that an earlier model did for this one counts for both, or times would depend on order.
  double fit_seconds = job.seconds_saved() - saved_before;
  double predict_seconds = 0;
  for (const FoldResult& result : results) {
    fit_seconds += result.fit_seconds;
    predict_seconds += result.predict_seconds;
  }
  Json json{{"spec", spec},
            {"resolved", std::ranges::count(options.guests, spec) > 0
                             ? spec
                             : resolve_spec(spec, Kind::model, job.registry()).text(true)},
            {"fit_seconds", fit_seconds},
            {"predict_seconds", predict_seconds}};
  const Criterion criterion(options, *design.test);
  json.update(score(design, results, criterion));
  for (const FoldResult& result : results) {
    if (result.explanation.empty()) continue;
    Json explanation = parse_json(result.explanation);
    if (explanation.contains("best_spec")) json["best_specs"].push_back(explanation["best_spec"]);
    explanation.erase("best_spec");
    json.update(explanation);
  }
  return {std::move(json), resampling.replicates(results, criterion, job.context())};
}

}  // namespace

std::vector<std::string> models_to_compare(const CompareOptions& options, const Design& design,
                                           const Registry& registry) {
  std::vector<std::string> wanted = options.models.empty() && options.guests.empty()
                                        ? default_models(options, design, registry)
                                        : options.models;
  wanted.emplace_back("baseline");
  std::vector<std::string> specs;
  std::set<std::string> seen;
  for (const std::string& text : wanted) {
    const Spec spec = resolve_spec(text, Kind::model, registry);
    require_monotone(*design.train, spec.description_json());
    const std::string shortest = spec.text();
    if (seen.insert(shortest).second) {
      specs.push_back(text.find('{') == std::string::npos ? text : shortest);
    }
  }
  return specs;
}

Metric parse_metric(std::string_view name) {
  return parse_enum<Metric>("metric", name, {metric_names.begin(), metric_names.end()});
}

Comparison compare(const Design& design, const CompareOptions& options, const Job& job,
                   const CompareHooks& hooks) {
  const Resampling resampling(design, options.fit.seed);
  const Criterion criterion(options, *design.test);
  if (options.fit.balance && criterion.name() == name_of(Metric::mae)) {
    job.context().note(
        "--balance gives up MAE for the rare levels' sake; the metric macro-mae rewards that");
  }
  if (const auto& directions = design.train->directions; !directions.empty()) {
    job.context().note(concat("only models that keep these monotone take part: ",
                              join(directions, ", ", [](const auto& column) {
                                return concat(quote(column.first),
                                              column.second > 0 ? " increasing" : " decreasing");
                              })));
  }
  Comparison comparison;
  std::vector<Entrant> entrants;
  std::vector<std::string> specs = models_to_compare(options, design, job.registry());
  specs.insert(specs.begin(), options.guests.begin(), options.guests.end());
  for (const std::string& spec : specs) {
    try {
      entrants.push_back(evaluate(design, spec, options, resampling, job, hooks));
    } catch (const Error& failure) {
      const std::string message = job.reword(failure.what());
      entrants.push_back({{{"spec", spec}, {"error", message}}, {}});
      comparison.failures.push_back(concat(spec, " failed: ", message));
    }
  }

  Json json = describe(design);
  json["metric"] = criterion.name();
  json["higher_is_better"] = criterion.higher_is_better();
  json["resampled"] = {{"unit", resampling.unit()}, {"count", resampling.units()}};
  json["verdict"] = rank(entrants, criterion, resampling);
  json["models"] = Json::array();
  for (Entrant& entrant : entrants) json["models"].push_back(std::move(entrant.json));
  add_messages(json, job);
  comparison.json = dump_json(json);
  return comparison;
}

}  // namespace ordkit::lab

// One model on one fold.
#include "compare/stopwatch.hpp"
#include "explain/importance.hpp"
#include "ordkit/lab/compare.hpp"
#include "ordkit/sdk/random.hpp"

namespace ordkit::lab {
namespace {

/// For scoring against a test file whose levels the model never saw.
Prediction on_wider_scale(const Prediction& prediction, const Levels& own, const Levels& wider) {
  const Matrix& p = prediction.probabilities;
  Prediction moved{.probabilities = Matrix(p.rows(), p.rows() > 0 ? wider.size() : 0)};
  for (const Rank rank : prediction.ranks) {
    moved.ranks.push_back(
        static_cast<Rank>(wider.place_of(own.values[static_cast<std::size_t>(rank)])));
  }
  for (std::size_t k = 0; k < p.columns(); ++k) {
    const std::size_t place = wider.place_of(own.values[k]);
    for (std::size_t i = 0; i < p.rows(); ++i) moved.probabilities(i, place) = p(i, k);
  }
  return moved;
}

}  // namespace

Context fold_context(const Design& design, std::size_t fold, const Context& whole) {
  const std::size_t folds = design.folds.size();
  return whole.part(folds > 1 ? concat("fold ", fold + 1) : "", 1 / static_cast<double>(folds));
}

FoldResult run_fold(const Design& design, const std::string& spec, std::size_t fold,
                    const CompareOptions& options, const Context& context) {
  const bool has_test_file = design.train != design.test;
  const Fold& rows = design.folds.at(fold);
  FitOptions fit = options.fit;
  fit.detailed = options.explain && fold + 1 == design.folds.size();
  // With a test file, the model is the one that `fit` would save.
  if (!has_test_file) fit.seed = derive_seed(fit.seed, fold);

  FoldResult result;
  Stopwatch watch;
  const Model model = Model::fit(*design.train, rows.train, spec, fit, context);
  result.fit_seconds = watch.lap();
  const Frame& tested = design.test->features;
  result.prediction = model.component().predict(
      model.bind(tested.names(), as_in_memory()).features_of(tested.select(rows.test), context),
      context);
  result.predict_seconds = watch.lap();
  if (design.test->levels.size() > model.levels().size()) {
    result.prediction = on_wider_scale(result.prediction, model.levels(), design.test->levels);
  }

  const Json report = parse_json(model.component().report().json());
  Json explanation = Json::object();
  if (const Json best = scalar_of(report, "best spec"); !best.is_null()) {
    explanation["best_spec"] = best;
  }
  if (fit.detailed) {
    const Context aside = context.part("", 0);
    const Sample sample(model, *design.test, rows.test, 500, fit.seed, aside);
    explanation["report"] = report;
    explanation["importance"] =
        permutation_importance(model, sample, 2, fit.seed, aside)["importance"];
  }
  if (!explanation.empty()) result.explanation = dump_json(explanation);
  return result;
}

std::string FoldResult::to_bytes() const {
  Writer out;
  out.write(prediction.ranks, prediction.probabilities.columns(), prediction.probabilities.cells(),
            fit_seconds, predict_seconds, explanation);
  return std::move(out).bytes();
}

FoldResult FoldResult::from_bytes(std::string_view bytes) {
  Reader in(bytes);
  FoldResult result{.prediction = {.ranks = in.vector<Rank>()}};
  const auto levels = in.read<std::size_t>();
  const std::size_t rows = levels == 0 ? 0 : result.prediction.ranks.size();
  result.prediction.probabilities = Matrix(rows, levels, in.vector<double>(rows * levels));
  result.fit_seconds = in.read<double>();
  result.predict_seconds = in.read<double>();
  result.explanation = in.text();
  in.expect_end();
  return result;
}

}  // namespace ordkit::lab

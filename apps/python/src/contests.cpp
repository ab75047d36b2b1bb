// Comparisons, some of whose folds Python runs: on a cluster, or with its own estimators.
#include "ordkit/lab/compare.hpp"
#include "session.hpp"

namespace ordkit::python {
namespace {

using namespace nb::literals;

/// A design, and how to compare models on it.
struct Contest {
  lab::Design design;
  lab::CompareOptions options;
};

void make_contest(Contest* self, const Session& session, const std::shared_ptr<lab::Table>& table,
                  const std::string& split, const std::vector<std::string>& models,
                  const std::vector<std::string>& guests, const std::string& metric,
                  const lab::FitOptions& fit, bool explain) {
  lab::CompareOptions options{.models = models,
                              .metric = lab::parse_metric(metric),
                              .fit = fit,
                              .explain = explain,
                              .guests = guests};
  lab::Design design = session.run(
      [&](const Job& job) { return lab::Design::split(table, split, fit.seed, job.context()); });
  options.models = lab::models_to_compare(options, design, session.registry());
  new (self) Contest{std::move(design), std::move(options)};
}

/// Each one's name, its cells as numbers or codes, and its categories if it has any.
nb::list features(const Contest& contest) {
  nb::list columns;
  for (const lab::Column& column : contest.design.train->features.columns) {
    std::vector<double> cells(column.size());
    for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = column.feature(row);
    const lab::Categories* categories = column.categories();
    columns.append(nb::make_tuple(
        column.name, to_numpy(std::move(cells)),
        categories == nullptr ? std::nullopt : std::optional(categories->names.entries())));
  }
  return columns;
}

nb::tuple labels(const Contest& contest) {
  const lab::Table& table = *contest.design.train;
  return nb::make_tuple(table.levels.labels, to_numpy(table.ranks), to_numpy(table.weights));
}

nb::bytes run_fold(const Contest& contest, const Session& session, const std::string& spec,
                   std::size_t fold) {
  return to_python(session.run([&](const Job& job) {
    return lab::run_fold(contest.design, spec, fold, contest.options,
                         lab::fold_context(contest.design, fold, job.context()))
        .to_bytes();
  }));
}

/// What `run_fold` would give for these predictions. `probabilities` may have no rows.
nb::bytes fold_result(const Array<Rank>& ranks, const Array<double, 2>& probabilities,
                      double fit_seconds, double predict_seconds) {
  return to_python(
      lab::FoldResult{.prediction = {.ranks = {ranks.data(), ranks.data() + ranks.size()},
                                     .probabilities = Matrix(view_of(probabilities))},
                      .fit_seconds = fit_seconds,
                      .predict_seconds = predict_seconds}
          .to_bytes());
}

/// `value` takes the confusion matrix, and must outlive the work.
lab::OwnMetric own_metric(std::string name, bool higher_is_better, nb::handle value) {
  return {std::move(name), higher_is_better, [value](const Matrix& confusion) {
            const nb::gil_scoped_acquire acquire;
            return nb::cast<double>(value(
                to_numpy(Matrix(confusion).release(), {confusion.rows(), confusion.columns()})));
          }};
}

/// `finished` has the folds that were run elsewhere: for each model, each fold's result as bytes,
/// or else the message of its failure.
std::string compare(const Contest& contest, const Session& session,
                    const std::map<std::string, std::vector<nb::object>>& finished,
                    const std::vector<std::string>& warnings,
                    const std::optional<std::tuple<std::string, bool, nb::callable>>& metric) {
  std::map<std::string, std::vector<std::pair<bool, std::string>>> results;
  for (const auto& [spec, folds] : finished) {
    for (const nb::object& fold : folds) {
      if (nb::isinstance<nb::str>(fold)) {
        results[spec].emplace_back(true, nb::cast<std::string>(fold));
      } else {
        const auto bytes = nb::cast<nb::bytes>(fold);
        results[spec].emplace_back(false, std::string(bytes.c_str(), bytes.size()));
      }
    }
  }
  lab::CompareOptions options = contest.options;
  if (metric) options.own_metric = std::apply(own_metric, *metric);
  const lab::CompareHooks hooks{
      .run_fold = [&](const std::string& spec, std::size_t fold, const Context& context) {
        if (!results.contains(spec)) {
          return lab::run_fold(contest.design, spec, fold, options, context);
        }
        const auto& [failed, text] = results.at(spec).at(fold);
        if (failed) throw Error(text);
        return lab::FoldResult::from_bytes(text);
      }};
  return session.run([&](const Job& job) {
    for (const std::string& warning : warnings) job.context().warn(warning);
    return lab::compare(contest.design, options, job, hooks).json;
  });
}

}  // namespace

void bind_contests(nb::module_& module) {
  nb::class_<Contest>(module, "Contest")
      .def("__init__", make_contest)
      .def_prop_ro("specs", [](const Contest& contest) { return contest.options.models; })
      .def_prop_ro("folds", [](const Contest& contest) { return contest.design.folds.size(); })
      .def("fold",
           [](const Contest& contest, std::size_t fold) {
             const auto& [train, test] = contest.design.folds.at(fold);
             return std::pair(to_numpy(train), to_numpy(test));
           })
      .def("features", features)
      .def("labels", labels)
      .def("run_fold", run_fold)
      .def("compare", compare, "session"_a, "finished"_a, "warnings"_a, "metric"_a.none());
  module.def("fold_result", fold_result);
}

}  // namespace ordkit::python

// Runs a plan, and writes the output folder.
#include "ordkit/lab/experiment.hpp"

#include <set>

#include "experiment/fit_store.hpp"
#include "experiment/plan.hpp"
#include "experiment/prediction_files.hpp"
#include "io/files.hpp"
#include "io/folder_lock.hpp"
#include "ordkit/host/spec.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"

namespace ordkit::lab {
namespace {

namespace fs = std::filesystem;

/// The folder is ours if it is new or empty, or if an earlier run has marked it.
void claim_folder(const fs::path& folder) {
  if (fs::exists(folder) && !fs::exists(folder / "fits") && !fs::is_empty(folder)) {
    throw UsageError(folder.string(),
                     " holds files that no run made, and they could be overwritten; choose another "
                     "output folder");
  }
  fs::create_directories(folder / "fits");
}

std::string results_csv(const Json& comparisons, std::vector<std::string> metrics) {
  if (metrics.empty()) metrics.assign(metric_names.begin(), metric_names.end());
  const auto cell = [](const Json& object, const std::string& key) {
    const Json value = object.value(key, Json());
    if (value.is_string()) return csv_cell(value.get<std::string>());
    return value.is_null() ? std::string() : value.dump();
  };
  std::string csv = concat("comparison,data,split,model,rank,", join(metrics, ","),
                           ",margin,fit_seconds,predict_seconds,error\n");
  for (const Json& comparison : comparisons) {
    for (const Json& model : comparison["models"]) {
      std::vector<std::string> row{cell(comparison, "name"), cell(comparison, "data"),
                                   cell(comparison, "split"), cell(model, "spec"),
                                   cell(model, "rank")};
      for (const std::string& metric : metrics) {
        row.push_back(cell(model.value("metrics", Json::object()), metric));
      }
      for (const char* key : {"margin", "fit_seconds", "predict_seconds", "error"}) {
        row.push_back(cell(model, key));
      }
      csv += join(row, ",") + '\n';
    }
  }
  return csv;
}

/// What it takes to repeat the run, or to see why a repeat differs.
Json manifest(const Plan& plan, const std::map<std::string, std::string>& code,
              const Registry& registry) {
  const CompareOptions& options = plan.studies.front().options;
  Json json{
      {"ordkit", ORDKIT_VERSION},
      {"seed", options.fit.seed},
      {"experiment", plan.source},
      {"inner_split", resolve_spec(options.fit.inner_split, Kind::splitter, registry).text(true)}};
  for (const Study& study : plan.studies) {
    for (const std::string& spec : models_to_compare(study.options, study.design, registry)) {
      json["models"][spec] = resolve_spec(spec, Kind::model, registry).text(true);
    }
    if (!study.design.splitter.empty()) {
      json["splits"][study.name] =
          resolve_spec(study.design.splitter, Kind::splitter, registry).text(true);
    }
  }
  const fs::path base = fs::absolute(plan.inputs.front()).parent_path();
  for (const fs::path& input : plan.inputs) {
    json["file_checksums"][fs::proximate(input, base).string()] = file_checksum(input);
  }
  json["code_checksums"] = code;
  return json;
}

/// Passes on each message once, though several jobs repeat it.
Observer without_repeats(Observer observer) {
  if (!observer.message) return observer;
  observer.message = [tell = observer.message,
                      seen = std::make_shared<std::set<Message>>()](const Message& message) {
    if (seen->insert(message).second) tell(message);
  };
  return observer;
}

Comparison run_study(const Study& study, FitStore& store, PredictionFiles& predictions,
                     const Job& job) {
  for (const auto& [severity, text] : study.messages) {
    severity == Severity::warning ? job.context().warn(text) : job.context().note(text);
  }
  std::vector<std::string> names;
  const CompareHooks hooks{
      .run_fold = [&](const std::string& spec, std::size_t fold,
                      const Context& context) { return store.get(spec, fold, context); },
      .on_results =
          [&](const std::string& spec, std::span<const FoldResult> results) {
            predictions.write(fs::path(study.folder) / (unique_file_name(spec, names) + ".csv"),
                              study.design, results);
          }};
  return compare(study.design, study.options, job, hooks);
}

}  // namespace

ExperimentOutcome run_experiment(const fs::path& file, const ExperimentOptions& options,
                                 const Runtime& runtime, const Observer& observer,
                                 const std::function<void(std::string_view)>& on_comparison) {
  Observer once = without_repeats(observer);
  once.option_names = keys_for_flags();
  const Plan plan = read_plan(file, options, runtime, once);
  claim_folder(plan.output);
  const FolderLock lock(plan.output);
  PredictionFiles predictions(plan.output / "predictions", plan.inputs);
  const auto code = code_checksums(runtime.registry());
  const std::string repeat = dump_json(manifest(plan, code, runtime.registry()), 2);

  ExperimentOutcome outcome{.folder = plan.output};
  Json results{{"comparisons", Json::array()}};
  for (const Study& study : plan.studies) {
    const Job job(runtime, once);
    FitStore store(plan.output / "fits", study, code, job);
    const Comparison comparison = run_study(study, store, predictions, job);
    outcome.fitted += store.fitted();
    outcome.reused += store.reused();
    for (const std::string& failure : comparison.failures) {
      outcome.failures.push_back(concat(study.name, ": ", failure));
    }

    Json& json = results["comparisons"].emplace_back(Json{{"name", study.name}});
    json.update(parse_json(comparison.json));
    if (!plan.metrics.empty()) json["shown_metrics"] = plan.metrics;
    if (on_comparison) on_comparison(dump_json(json));
  }

  const auto write = [&](const char* name, std::string_view bytes) {
    OutputFile output(plan.output / name, plan.inputs);
    output.write(bytes);
    output.commit();
  };
  write("results.json", dump_json(results) + '\n');
  write("results.csv", results_csv(results["comparisons"], plan.metrics));
  write("report.html", html_report(dump_json(results)));
  write("manifest.json", repeat + '\n');
  return outcome;
}

}  // namespace ordkit::lab

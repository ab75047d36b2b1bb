// Runs a plan, and writes the output folder.
#include "ordkit/lab/experiment.hpp"

#include <mutex>
#include <set>

#include "experiment/fit_store.hpp"
#include "experiment/plan.hpp"
#include "experiment/prediction_files.hpp"
#include "experiment/results_summary.hpp"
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
                           ",margin,fit_seconds,predict_seconds,error,seed\n");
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
      row.push_back(cell(comparison, "seed"));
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

/// For jobs that run side by side and say the same things: one call at a time, each message once.
Observer shared_by_jobs(Observer observer) {
  const auto mutex = std::make_shared<std::mutex>();
  if (observer.message) {
    observer.message = [mutex, tell = observer.message,
                        seen = std::make_shared<std::set<Message>>()](const Message& message) {
      const std::scoped_lock lock(*mutex);
      if (seen->insert(message).second) tell(message);
    };
  }
  if (observer.progress) {
    observer.progress = [mutex, show = observer.progress](std::string_view stage, double done) {
      const std::scoped_lock lock(*mutex);
      show(stage, done);
    };
  }
  observer.option_names = keys_for_flags();
  return observer;
}

class StudyRunner {
public:
  StudyRunner(const Plan& plan, const Runtime& runtime, const Observer& observer)
      : plan_(plan),
        runtime_(runtime),
        observer_(observer),
        predictions_(plan.output / "predictions", plan.inputs),
        code_(code_checksums(runtime.registry())) {}

  [[nodiscard]] const std::map<std::string, std::string>& code() const { return code_; }

  /// A comparison for each seed. They run side by side, since one split may not fill the cores.
  std::vector<Json> run(const Study& study, ExperimentOutcome& outcome) {
    std::vector<Repeat> repeats(plan_.repeats);
    const Job whole(runtime_, observer_);
    Observer of_repeat = plan_.observer_for(study.data_set, observer_);
    if (repeats.size() > 1) of_repeat.progress = {};
    whole.begin(study.name);
    whole.context().parallel_for(repeats.size(), [&](std::size_t r) {
      const Job job(runtime_, of_repeat);
      repeats[r] = run_repeat(study.repeated(r, job.context()), job);
      whole.context().advance(1 / static_cast<double>(repeats.size()));
    });
    predictions_.record();

    std::vector<Json> comparisons;
    for (Repeat& repeat : repeats) {
      outcome.fitted += repeat.fitted;
      outcome.reused += repeat.reused;
      for (const std::string& failure : repeat.failures) {
        const std::string text = concat(study.name, ": ", failure);
        if (std::ranges::count(outcome.failures, text) == 0) outcome.failures.push_back(text);
      }
      comparisons.push_back(std::move(repeat.json));
    }
    return comparisons;
  }

private:
  struct Repeat {
    Json json{};
    std::vector<std::string> failures{};
    std::size_t fitted = 0, reused = 0;
  };

  Repeat run_repeat(const Study& study, const Job& job) {
    const std::uint64_t seed = study.options.fit.seed;
    const fs::path folder = plan_.repeats > 1 ? study.folder / concat("seed-", seed) : study.folder;
    FitStore store(plan_.output / "fits", study, code_, job);
    std::vector<std::string> names;
    const CompareHooks hooks{
        .run_fold = [&](const std::string& spec, std::size_t fold,
                        const Context& context) { return store.get(spec, fold, context); },
        .on_results =
            [&](const std::string& spec, std::span<const FoldResult> results) {
              predictions_.write(folder / (unique_file_name(spec, names) + ".csv"), study.design,
                                 results);
            }};
    Comparison comparison = compare(study.design, study.options, job, hooks);
    Json json{{"name", study.name}, {"data_set", study.data_set}, {"seed", seed}};
    json.update(parse_json(comparison.json));
    if (!plan_.metrics.empty()) json["shown_metrics"] = plan_.metrics;
    return {std::move(json), std::move(comparison.failures), store.fitted(), store.reused()};
  }

  const Plan& plan_;
  const Runtime& runtime_;
  const Observer& observer_;
  PredictionFiles predictions_;
  std::map<std::string, std::string> code_;
};

}  // namespace

ExperimentOutcome run_experiment(const fs::path& file, const ExperimentOptions& options,
                                 const Runtime& runtime, const Observer& observer,
                                 const std::function<void(std::string_view)>& on_comparison) {
  const Observer shared = shared_by_jobs(observer);
  const Plan plan = read_plan(file, options, runtime, shared);
  claim_folder(plan.output);
  const FolderLock lock(plan.output);
  StudyRunner runner(plan, runtime, shared);
  const std::string provenance = dump_json(manifest(plan, runner.code(), runtime.registry()), 2);

  ExperimentOutcome outcome{.folder = plan.output};
  Json results{{"comparisons", Json::array()}};
  Json page = results;  // It has each study's first seed alone.
  for (const Study& study : plan.studies) {
    std::vector<Json> comparisons = runner.run(study, outcome);
    if (on_comparison && plan.repeats == 1) on_comparison(dump_json(comparisons.front()));
    page["comparisons"].push_back(comparisons.front());
    std::ranges::move(comparisons, std::back_inserter(results["comparisons"]));
  }
  const Json summary = summarise(results["comparisons"], plan);
  const std::string summary_json = dump_json(summary);
  results["summary"] = summary;
  if (plan.repeats > 1 || summary["data_sets"] > 1) {
    page["summary"] = summary;
    outcome.summary = summary_json;
  }

  const auto write = [&](const char* name, std::string_view bytes) {
    OutputFile output(plan.output / name, plan.inputs);
    output.write(bytes);
    output.commit();
  };
  write("results.json", dump_json(results) + '\n');
  write("results.csv", results_csv(results["comparisons"], plan.metrics));
  write("results.md", summary_markdown(summary_json));
  write("results.tex", summary_latex(summary_json));
  write("report.html", html_report(dump_json(page)));
  write("manifest.json", provenance + '\n');
  return outcome;
}

}  // namespace ordkit::lab

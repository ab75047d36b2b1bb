#include "commands.hpp"

#include <malloc.h>

#include <optional>

#include "ordkit/host/spec.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/compare.hpp"
#include "ordkit/lab/conformance.hpp"
#include "ordkit/lab/experiment.hpp"
#include "ordkit/lab/explain.hpp"
#include "ordkit/lab/output.hpp"
#include "ordkit/lab/predict.hpp"
#include "ordkit/lab/render.hpp"
#include "ordkit/lab/row.hpp"
#include "ordkit/lab/score.hpp"
#include "ordkit/lab/starter.hpp"

namespace ordkit::cli {
namespace {

/// Each batch frees a few megabytes, and the next asks for them again. Left alone, glibc would
/// return them to the system each time, which costs a fifth of the time.
void keep_freed_memory() {
#ifdef __GLIBC__
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

/// Specs are checked and outputs opened before the work starts, so that no typo costs a long fit.
class Commands {
public:
  Commands(const Arguments& arguments, Console& console)
      : arguments_(arguments),
        console_(console),
        options_{.threads = arguments.threads, .folders = plugin_folders(arguments.plugin_folders)},
        runtime_(options_),
        job_(runtime_, console.observer()) {
    // Only `plugins` opens all of the host's own libraries; a folder that the user added is small.
    const bool lists_all = std::holds_alternative<Plugins>(arguments.command);
    for (const std::string& problem : registry().problems(
             {options_.folders.begin() + (lists_all ? 0 : 1), options_.folders.end()})) {
      context().warn(problem);
    }
  }

  bool operator()(const Show& show) const {
    console_.print(show.text);
    return true;
  }

  bool operator()(const Compare& command) const {
    for (const std::string& spec : command.models) resolve_spec(spec, Kind::model, registry());
    const lab::CompareOptions options{.models = command.models,
                                      .metric = lab::parse_metric(command.metric),
                                      .fit = arguments_.fit,
                                      .explain = !command.report.empty()};
    resolve_spec(arguments_.fit.inner_split, Kind::splitter, registry());
    if (!command.split.empty()) resolve_spec(command.split, Kind::splitter, registry());
    auto report =
        open_if_named(command.report, {command.data, command.test, arguments_.table.cost});

    lab::Table table = read_table(command.data, command.models);
    const lab::Design design =
        command.test.empty()
            ? lab::Design::split(std::make_shared<const lab::Table>(std::move(table)),
                                 command.split, options.fit.seed, context())
            : lab::Design::held_out(std::move(table), command.test, arguments_.table, context());
    const lab::Comparison comparison = lab::compare(design, options, job_);
    deliver(command.json ? comparison.json + '\n' : lab::comparison_text(comparison.json),
            report.get(), command.report, comparison.json);
    return tell_failures(comparison.failures);
  }

  bool operator()(const Fit& command) const {
    const std::string spec = resolve_spec(command.model, Kind::model, registry()).text();
    resolve_spec(arguments_.fit.inner_split, Kind::splitter, registry());
    lab::OutputFile output(command.output, {command.data, arguments_.table.cost});

    lab::Table table = read_table(command.data, {spec});
    const std::string shape =
        concat(table.rows(), " rows, ", plural(table.features.columns.size(), "feature"), ", ",
               table.levels.size(), " levels");
    job_.begin(spec);
    const lab::Model model = lab::Model::fit(std::move(table), spec, arguments_.fit, context());
    output.write(model.to_bytes());
    context().check_cancelled();
    output.commit();
    console_.tell(concat("saved ", spec, " to ", command.output.string(), ": ", shape,
                         lab::expected_error_text(model.component().report().json())));
    return true;
  }

  bool operator()(const Predict& command) const {
    keep_freed_memory();
    const auto output =
        open_if_named(command.output == "-" ? "" : command.output, {command.model, command.data});
    const lab::PredictOptions options{.probabilities = command.probabilities,
                                      .keep = command.keep,
                                      .read = arguments_.table.read,
                                      .confidence = command.confidence,
                                      .interval = command.interval,
                                      .why = command.why,
                                      .seed = arguments_.fit.seed};
    lab::predict_file(lab::Model::load(command.model, context()), command.data, options, context(),
                      [&](std::string_view rows) {
                        if (output) {
                          output->write(rows);
                        } else {
                          console_.print(lab::printable(rows, "\n\t"));
                        }
                      });
    if (output) output->commit();
    return true;
  }

  bool operator()(const Score& command) const {
    keep_freed_memory();
    const auto report = open_if_named(command.report, {command.model, command.data});
    const lab::ScoreOptions options{.by = command.by,
                                    .period = lab::parse_period(command.period),
                                    .weight = command.weight,
                                    .group = command.group,
                                    .weight_kind = arguments_.table.weight_kind,
                                    .interval = command.interval,
                                    .read = arguments_.table.read,
                                    .seed = arguments_.fit.seed};
    const std::string json =
        lab::score(lab::Model::load(command.model, context()), command.data, options, job_);
    deliver(command.json ? json + '\n' : lab::score_text(json), report.get(), command.report, json);
    return true;
  }

  bool operator()(const Explain& command) const {
    const auto report = open_if_named(command.report, {command.model, command.data, command.like});
    const lab::Model model = lab::Model::load(command.model, context());
    if (command.row) {
      const std::string json = lab::explain_row(
          model, command.data, command.like,
          {*command.row, command.interval, arguments_.table.read, arguments_.fit.seed}, job_);
      deliver(command.json ? json + '\n' : lab::row_text(json), report.get(), command.report, json);
      return true;
    }
    const lab::ExplainOptions options{.data = command.data,
                                      .weight = command.weight,
                                      .weight_kind = arguments_.table.weight_kind,
                                      .read = arguments_.table.read,
                                      .seed = arguments_.fit.seed};
    const std::string json = lab::explain(model, options, job_);
    deliver(command.json ? json + '\n' : lab::explanation_text(json), report.get(), command.report,
            json);
    return true;
  }

  bool operator()(const Run& command) const {
    const lab::ExperimentOptions options{
        .output = command.output,
        .seed = arguments_.seed_given ? std::optional(arguments_.fit.seed) : std::nullopt,
        .read = arguments_.table.read};
    const lab::ExperimentOutcome outcome = lab::run_experiment(
        command.experiment, options, runtime_, console_.observer(),
        [&](std::string_view json) { console_.print(lab::comparison_text(json) + '\n'); });
    if (!outcome.summary.empty()) console_.print(lab::summary_text(outcome.summary) + '\n');
    console_.tell(concat(plural(outcome.fitted, "fit"), " made and ", outcome.reused,
                         " reused; results are in ", outcome.folder.string()));
    return tell_failures(outcome.failures);
  }

  bool operator()(const Plugins& command) const {
    if (command.markdown) {
      console_.print(lab::plugins_markdown(registry()));
    } else {
      console_.print(command.json ? lab::plugins_json(registry(), command.name) + '\n'
                                  : lab::plugins_text(registry(), command.name));
    }
    return true;
  }

  bool operator()(const New& command) const {
    console_.print(lab::write_starter(command.name, command.kind, ".", registry()));
    return true;
  }

  bool operator()(const Check& command) const {
    const std::vector<lab::CheckResult> results =
        lab::check_plugin(command.plugin, options_, console_.observer().cancelled);
    console_.print(lab::conformance_text(results));
    return std::ranges::count(results, lab::CheckResult::Outcome::failed,
                              &lab::CheckResult::outcome) == 0;
  }

private:
  [[nodiscard]] const Registry& registry() const { return runtime_.registry(); }
  [[nodiscard]] const Context& context() const { return job_.context(); }

  [[nodiscard]] lab::Table read_table(const Path& path, std::vector<std::string> models) const {
    lab::TableOptions options = arguments_.table;
    options.models = std::move(models);
    return lab::read_table(path, options, context());
  }

  static std::unique_ptr<lab::OutputFile> open_if_named(const Path& path,
                                                        const std::vector<Path>& inputs) {
    return path.empty() ? nullptr : std::make_unique<lab::OutputFile>(path, inputs);
  }

  void write_report(lab::OutputFile* file, const Path& path, std::string_view json) const {
    if (file == nullptr) return;
    file->write(lab::html_report(json));
    file->commit();
    console_.tell("wrote " + path.string());
  }

  /// If the results cannot be printed, as into a closed pipe, the report still has them.
  void deliver(std::string_view text, lab::OutputFile* report, const Path& path,
               std::string_view json) const {
    try {
      console_.print(text);
    } catch (...) {
      write_report(report, path, json);
      throw;
    }
    write_report(report, path, json);
  }

  [[nodiscard]] bool tell_failures(const std::vector<std::string>& failures) const {
    for (const std::string& failure : failures) console_.error(failure);
    return failures.empty();
  }

  const Arguments& arguments_;
  Console& console_;
  RuntimeOptions options_;
  Runtime runtime_;
  Job job_;
};

}  // namespace

bool execute(const Arguments& arguments, Console& console) {
  return std::visit(Commands(arguments, console), arguments.command);
}

}  // namespace ordkit::cli

#include "ordkit/lab/explain.hpp"

#include "explain/columns.hpp"
#include "explain/effects.hpp"
#include "explain/importance.hpp"
#include "model/new_rows.hpp"
#include "ordkit/host/usage_error.hpp"
#include "render/messages.hpp"
#include "table/test_table.hpp"

namespace ordkit::lab {
namespace {

/// It has no ranks if the file has no target.
Table read_rows(const Model& model, Source& source, const ExplainOptions& options,
                const Context& context) {
  const TableOptions table = labels_for(model, source, options.weight, options.weight_kind);
  if (source.columns().find(model.target())) {
    return read_test_table(source, model.schema(), model.summaries(), model.levels(), table,
                           context);
  }
  context.note(
      concat(source.name(), " has no ", quote(model.target()), " column, which importance needs"));
  return read_unlabelled_table(source, model.schema(), model.summaries(), table, context);
}

/// `source` may be null.
std::string explain_on(const Model& model, Source* source, const ExplainOptions& options,
                       const Job& job) {
  Json json{{"spec", model.spec()},
            {"target", model.target()},
            {"levels", model.levels().labels},
            {"level_weights", model.level_weights()},
            {"columns", names_of(model.schema())},
            {"schema", describe_columns(model)},
            {"has_probabilities", model.has_probabilities()},
            {"notes", model.notes()},
            {"left_out", model.notes()},
            {"provenance", parse_json(model.provenance())},
            {"report", parse_json(model.component().report().json())}};
  if (source != nullptr) {
    job.begin("explaining");
    const Table table = read_rows(model, *source, options, job.context());
    json["data"] = std::filesystem::path(table.features.origin.source).filename();
    json["rows"] = std::min(table.features.rows(), Sample::usual_rows);
    if (!table.ranks.empty()) {
      const Sample sample(model, table, all_rows(table.rows()), Sample::usual_rows, options.seed,
                          job.context());
      json.update(permutation_importance(model, sample, 5, options.seed, job.context()));
    }
    json.update(average_effects(model, table, options.seed, job.context()));
  }
  add_messages(json, job);
  return dump_json(json);
}

}  // namespace

std::string explain(const Model& model, const ExplainOptions& options, const Job& job) {
  if (options.data.empty()) return explain_on(model, nullptr, options, job);
  const auto source = open_for(model, options.data, options.read, job.context());
  return explain_on(model, source.get(), options, job);
}

std::string explain(const Model& model, Frame rows, const ExplainOptions& options, const Job& job) {
  return explain_on(model, open_source(std::move(rows)).get(), options, job);
}

}  // namespace ordkit::lab

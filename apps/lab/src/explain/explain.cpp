#include "ordkit/lab/explain.hpp"

#include "explain/probe.hpp"
#include "ordkit/host/usage_error.hpp"
#include "render/messages.hpp"
#include "sources/delimited/csv_reader.hpp"
#include "table/test_table.hpp"

namespace ordkit::lab {
namespace {

/// It has no ranks if the file has no target.
Table read_rows(const Model& model, const ExplainOptions& options, const Context& context) {
  const std::vector<Column>& columns = model.encoding().columns();
  const ReadOptions read = model.read_options(options.read);
  CsvReader reader(options.data, read, names_of(columns));
  if (!reader.columns().find(model.target())) {
    context.note(concat(reader.source(), " has no ", quote(model.target()),
                        " column, which importance needs"));
    return {.features = reader.read_all(request_features(reader, columns), context)};
  }
  TableOptions table{.target = model.target(), .read = read};
  if (Levels::of_numbers(model.levels().values).labels != model.levels().labels) {
    table.levels = model.levels().labels;
  }
  return read_test_table(reader, columns, model.levels(), table, context);
}

}  // namespace

std::string explain(const Model& model, const ExplainOptions& options, const Job& job) {
  Json json{{"spec", model.spec()},
            {"target", model.target()},
            {"levels", model.levels().labels},
            {"level_weights", model.level_weights()},
            {"columns", names_of(model.encoding().columns())},
            {"has_probabilities", model.component().has_probabilities()},
            {"notes", model.notes()},
            {"provenance", parse_json(model.provenance())},
            {"report", parse_json(model.component().report().json())}};
  if (!options.data.empty()) {
    job.begin("explaining");
    const Table table = read_rows(model, options, job.context());
    const Probe probe(
        model, table, all_rows(table.features.rows()),
        {.seed = options.seed, .on_unseen = warn_of_unseen(table.features, job.context())},
        job.context());
    json["data"] = std::filesystem::path(table.features.source).filename();
    json["rows"] = probe.rows();
    if (!table.ranks.empty()) {
      json["mae"] = probe.mean_error();
      json["importance"] = probe.importance();
    }
    json["effects"] = probe.effects();
  }
  add_messages(json, job);
  return dump_json(json);
}

}  // namespace ordkit::lab

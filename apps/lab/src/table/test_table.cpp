#include "table/test_table.hpp"

#include "frame/conversions.hpp"
#include "ordkit/sdk/subset.hpp"
#include "table/binding.hpp"
#include "table/labelling.hpp"
#include "table/weights.hpp"

namespace ordkit::lab {

Table read_test_table(Source& source, const Schema& schema,
                      std::span<const ColumnSummary> summaries, const Levels& levels,
                      const TableOptions& options, const Context& context) {
  TableOptions present = options;
  for (std::string* name : {&present.time, &present.group, &present.weight}) {
    if (!source.columns().find(*name)) name->clear();
  }
  if (present.weight != options.weight) {
    context.note(concat(source.name(), " has no weights, so its rows count equally"));
  }

  Binding binding(schema, summaries, source.options());
  LabelledRows rows(source, requests_for(schema, source.columns()),
                    Roles(source.columns(), present), context);
  Levels scale =
      options.levels.empty() && options.cost.empty() ? rows.target().widen(levels) : levels;
  Table table = std::move(rows).into_table(std::move(scale), present, context);
  table.features = binding.conform(std::move(table.features), context);
  binding.novelty().tell(context);
  settle_weights(table, options.weight_kind, context);
  return table;
}

Table read_unlabelled_table(Source& source, const Schema& schema,
                            std::span<const ColumnSummary> summaries, const TableOptions& options,
                            const Context& context) {
  const auto weight = options.weight.empty() ? std::nullopt : source.columns().find(options.weight);
  std::vector<Request> requests = requests_for(schema, source.columns());
  if (weight) requests.push_back({*weight, Prefer::numbers});
  Frame rows = source.read_all(requests, context);
  Table table;
  if (weight) {
    Column weights = std::move(rows.take_last(1).front());
    weights.cells = as_numbers(weights, rows.origin, source.options());
    UsableRows usable;
    const std::vector<std::size_t> kept =
        usable.among(std::vector<Rank>(rows.rows()), weights, rows.origin);
    usable.tell("row", source.name(), context);
    rows.keep(kept);
    table.weights = gather(weights.values(), kept);
  }
  Binding binding(schema, summaries, source.options());
  table.features = binding.conform(std::move(rows), context);
  binding.novelty().tell(context);
  return table;
}

}  // namespace ordkit::lab

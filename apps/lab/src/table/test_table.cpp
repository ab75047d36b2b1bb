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

  Binding binding(schema, summaries, source);
  LabelledRows rows(source, binding.requests(), Roles(source.columns(), present), context);
  Levels scale =
      options.levels.empty() && options.cost.empty() ? rows.target().widen(levels) : levels;
  Table table = std::move(rows).into_table(std::move(scale), present, context);
  table.features = binding.conform(std::move(table.features), context);
  binding.warn_of_unlike_rows(context);
  settle_weights(table, options.weight_kind, context);
  return table;
}

Table read_unlabelled_table(Source& source, const Schema& schema,
                            std::span<const ColumnSummary> summaries, const TableOptions& options,
                            const Context& context) {
  const auto weight = options.weight.empty() ? std::nullopt : source.columns().find(options.weight);
  if (!weight) return {.features = read_conformed(source, schema, summaries, context)};
  Binding binding(schema, summaries, source);
  std::vector<Request> requests = binding.requests();
  requests.push_back({*weight, Prefer::numbers});
  Frame rows = source.read_all(requests, context);
  Column weights = std::move(rows.take_last(1).front());
  weights.cells = as_numbers(weights, rows.origin, source.options());
  const std::vector<std::size_t> kept =
      usable_rows(std::vector<Rank>(rows.rows()), "row", weights, rows.origin, context);
  rows.keep(kept);
  Table table{.features = binding.conform(std::move(rows), context),
              .weights = gather(weights.values(), kept)};
  binding.warn_of_unlike_rows(context);
  return table;
}

}  // namespace ordkit::lab

#include "table/test_table.hpp"

#include "table/binding.hpp"
#include "table/labelling.hpp"

namespace ordkit::lab {

Table read_test_table(Source& source, const Schema& schema, const Levels& levels,
                      const TableOptions& options, const Context& context) {
  TableOptions present = options;
  for (std::string* name : {&present.time, &present.group, &present.weight}) {
    if (!source.columns().find(*name)) name->clear();
  }
  if (present.weight != options.weight) {
    context.note(concat(source.name(), " has no weights, so its rows count equally"));
  }

  Binding binding(schema, source);
  LabelledRows rows(source, binding.requests(), Roles(source.columns(), present), context);
  Levels scale =
      options.levels.empty() && options.cost.empty() ? rows.target().widen(levels) : levels;
  Table table = std::move(rows).into_table(std::move(scale), present, context);
  table.features = binding.conform(std::move(table.features), context);
  binding.warn_of_unseen(context);
  return table;
}

}  // namespace ordkit::lab

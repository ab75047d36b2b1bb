#include "table/test_table.hpp"

#include <algorithm>

#include "ordkit/lab/limits.hpp"
#include "ordkit/sdk/levels.hpp"
#include "table/labelling.hpp"
#include "table/target.hpp"

namespace ordkit::lab {

Table read_test_table(CsvReader& reader, const std::vector<Column>& features, const Levels& levels,
                      const TableOptions& options, const Context& context) {
  TableOptions present = options;
  present.ignore.clear();
  present.categorical.clear();
  for (std::string* name : {&present.time, &present.group, &present.weight}) {
    if (!reader.columns().find(*name)) name->clear();
  }
  if (present.weight != options.weight)
    context.note(concat(reader.source(), " has no weights, so its rows count equally"));

  std::vector<Request> requests = request_features(reader, features);
  const Roles in_file(reader.columns(), present);
  for (std::size_t j = 0; j < reader.names().size(); ++j) {
    if (!in_file.is_feature(j)) requests.push_back({j, reader.names()[j], in_file.reading(j)});
  }
  Frame frame = reader.read_all(requests, context);
  const Roles roles(ColumnFinder(frame.names(), frame.source), present);

  Levels scale = levels;
  if (options.levels.empty() && options.cost.empty() && !frame.columns[roles.target].is_text) {
    std::vector<double> values = distinct_numbers(frame, roles.target);
    values.insert(values.end(), levels.values.begin(), levels.values.end());
    if (Levels wider = Levels::of_numbers(values); wider.size() <= max_levels)
      scale = std::move(wider);
  }
  return label_rows(std::move(frame), roles, std::move(scale), present, context);
}

void widen_levels(Table& table, const Levels& wider) {
  if (wider.size() == table.levels.size()) return;
  for (Rank& rank : table.ranks) {
    const double value = table.levels.values[static_cast<std::size_t>(rank)];
    rank = static_cast<Rank>(std::ranges::lower_bound(wider.values, value) - wider.values.begin());
  }
  table.levels = wider;
  table.costs = distance_costs(wider.values);
}

}  // namespace ordkit::lab

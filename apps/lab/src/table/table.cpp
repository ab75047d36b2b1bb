#include "ordkit/lab/table.hpp"

#include <algorithm>
#include <functional>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "sources/delimited/csv_reader.hpp"
#include "table/labelling.hpp"
#include "table/screening.hpp"
#include "table/target.hpp"

namespace ordkit::lab {
namespace {

/// Ignored columns are never read, so the frame has none to name.
TableOptions after_reading(TableOptions options, const Frame& frame) {
  const ColumnFinder columns(frame.names(), frame.source);
  options.ignore.clear();
  std::erase_if(options.categorical, [&](const std::string& name) { return !columns.find(name); });
  return options;
}

}  // namespace

Table make_table(Frame frame, const TableOptions& options, const Context& context) {
  if (frame.columns.size() > max_columns) {
    throw Error("a table may have at most ", max_columns, " columns");
  }
  const Roles roles(ColumnFinder(frame.names(), frame.source), options);
  for (const std::size_t column : roles.categorical) {
    if (roles.is_feature(column)) frame.make_text(column);
  }
  const Frame target = frame.one_column(roles.target);
  Levels levels = options.levels.empty() ? infer_levels(target) : Levels::declared(options.levels);
  Table table = label_rows(std::move(frame), target, roles, std::move(levels), options, context);
  if (std::ranges::adjacent_find(table.ranks, std::not_equal_to{}) == table.ranks.end()) {
    throw Error(table.features.source, ": the target ", quote(table.target),
                " has only one level, ",
                table.levels.labels[static_cast<std::size_t>(table.ranks[0])],
                "; a model needs rows of two or more");
  }
  screen_features(table, options.categorical, context);
  warn_of_pitfalls(table, context);
  return table;
}

Table read_table(const std::filesystem::path& path, const TableOptions& options,
                 const Context& context) {
  if (!options.levels.empty()) Levels::declared(options.levels);  // Fails before a long read.
  CsvReader reader(path, options.read,
                   {options.target, options.time, options.group, options.weight});
  const Roles roles(reader.columns(), options);

  std::vector<Request> requests;
  for (std::size_t j = 0; j < reader.names().size(); ++j) {
    const std::string& name = reader.names()[j];
    if (name.empty()) {
      context.note(concat("column ", j + 1, " has no name",
                          j == 0 ? ", as row numbers have none," : ",", " and is left out"));
    } else if (roles.is_feature(j)) {
      requests.push_back(
          {j, name, std::ranges::count(roles.categorical, j) > 0 ? ReadAs::word : ReadAs::feature});
    } else if (j == roles.target || j == roles.time || j == roles.group || j == roles.weight) {
      requests.push_back({j, name, roles.reading(j)});
    }
  }
  Frame frame = reader.read_all(requests, context);
  const TableOptions remaining = after_reading(options, frame);
  return make_table(std::move(frame), remaining, context);
}

}  // namespace ordkit::lab

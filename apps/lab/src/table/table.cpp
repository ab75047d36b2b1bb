#include "ordkit/lab/table.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/schema.hpp"
#include "table/directions.hpp"
#include "table/labelling.hpp"
#include "table/screening.hpp"
#include "table/typing.hpp"
#include "table/wanted_columns.hpp"
#include "table/weights.hpp"

namespace ordkit::lab {
namespace {

struct Feature {
  std::size_t column = 0;
  bool is_categorical = false;
  bool is_named = false;
  bool is_wanted = false;  ///< By a model.
  bool has_role = false;   ///< It is the time or the group, and is here only since it is wanted.
};

/// For each column, whether it has one of the names.
std::vector<bool> marked(const ColumnFinder& columns, const std::vector<std::string>& names) {
  std::vector<bool> marks(columns.names().size());
  for (const std::string& name : names) {
    for (const std::size_t column : columns.all_named(name)) marks[column] = true;
  }
  return marks;
}

/// In the order of the source.
std::vector<Feature> choose_features(const ColumnFinder& columns, const Roles& roles,
                                     const TableOptions& options, const Context& context) {
  const std::vector<bool> listed = marked(columns, options.features);
  const std::vector<bool> ignored = marked(columns, options.ignore);
  const std::vector<bool> categorical = marked(columns, options.categorical);
  const WantedColumns wanted(options.models, context);
  wanted.check_target(columns.names()[roles.target], columns.names());
  const auto is_column = [&](std::size_t j, const std::string& name) {
    return !name.empty() && columns.named(name) == j;
  };
  std::vector<Feature> features;
  for (std::size_t j = 0; j < listed.size(); ++j) {
    const std::string& name = columns.names()[j];
    if (listed[j] && ignored[j]) {
      throw UsageError(quote(name), " is named by both --features and --ignore");
    }
    const bool is_group = is_column(j, options.group);
    const bool is_wanted = wanted.has(name, is_group);
    if (options.features.empty() ? ignored[j] || roles.has(j) : !listed[j]) {
      if (is_wanted && !ignored[j] && (is_group || is_column(j, options.time))) {
        features.push_back({.column = j,
                            .is_categorical = is_group || categorical[j],
                            .is_named = true,
                            .is_wanted = true,
                            .has_role = true});
      }
      continue;
    }
    if (name.empty()) {
      context.note(concat("column ", j + 1, " has no name",
                          j == 0 ? ", as row numbers have none," : ",", " and is left out"));
      continue;
    }
    features.push_back({j, categorical[j], categorical[j] || listed[j], is_wanted});
  }
  return features;
}

void tell_kinds(const Frame& features, const Context& context) {
  std::map<std::string_view, std::vector<std::string>> names;
  for (const ColumnType& type : schema_of(features)) {
    if (type.kind != ColumnKind::number) names[type.kind_name()].push_back(type.name);
  }
  for (const auto& [kind, columns] : names) {
    context.note(concat("used as a ", kind, ": ", list_some(columns)));
  }
}

/// Gives each feature its kind, and leaves out those that cannot help.
void settle_features(Table& table, const std::vector<Feature>& features, const ReadOptions& read,
                     const Context& context) {
  Frame& frame = table.features;
  std::vector<Column> given = std::exchange(frame.columns, {});
  for (std::size_t j = 0; j < given.size(); ++j) {
    context.check_cancelled();
    Column column = features[j].is_categorical
                        ? declared_categories(std::move(given[j]), read, context)
                        : infer_kind(std::move(given[j]), frame.origin, read, context);
    const bool is_last_hope = frame.columns.empty() && j + 1 == given.size();
    const auto why = features[j].has_role
                         ? std::nullopt
                         : screen_feature({column, features[j].is_named, is_last_hope, table,
                                           features[j].is_wanted},
                                          context);
    if (features[j].has_role || (why && features[j].is_wanted)) {
      table.on_request.push_back(column.name);
    } else if (why) {
      context.note(table.notes.emplace_back(*why));
      continue;
    }
    if (auto* categories = std::get_if<Categories>(&column.cells)) sort_categories(*categories);
    frame.columns.push_back(std::move(column));
  }
  if (frame.columns.empty()) {
    throw Error(frame.origin.source, ": no column is left to predict ", quote(table.target),
                " from");
  }
  tell_kinds(frame, context);
}

Table table_from(Source& source, const TableOptions& options, const Context& context) {
  // What is wrong with the options shows before a long read.
  const auto declared =
      options.levels.empty() ? std::nullopt : std::optional(Levels::declared(options.levels));
  if (options.weight.empty() && options.weight_kind != WeightKind::by_value) {
    throw UsageError("--weight-kind needs weights; name their column with --weight");
  }
  for (const auto& [name, markers] : options.read.missing_by_column) {
    static_cast<void>(source.columns().all_named(name));
  }
  const Roles roles(source.columns(), options);
  const std::vector<Feature> features = choose_features(source.columns(), roles, options, context);
  std::vector<std::size_t> places;
  std::vector<Request> requests;
  for (const Feature& feature : features) {
    places.push_back(feature.column);
    requests.push_back({feature.column, feature.is_categorical ? Prefer::text : Prefer::either});
  }
  const auto directions = wanted_directions(source.columns(), places, options);

  LabelledRows rows(source, std::move(requests), roles, context);
  Levels levels = declared ? *declared : rows.target().infer_levels(context);
  Table table = std::move(rows).into_table(std::move(levels), options, context);
  if (std::ranges::adjacent_find(table.ranks, std::not_equal_to{}) == table.ranks.end()) {
    throw Error(source.name(), ": the target ", quote(table.target), " has only one level, ",
                table.levels.labels[static_cast<std::size_t>(table.ranks[0])],
                "; a model needs rows of two or more");
  }
  settle_features(table, features, source.options(), context);
  // New rows could not tell two features of one name apart.
  static_cast<void>(source.columns().needed(table.features.names()));
  settle_directions(table, directions, context);
  settle_weights(table, options.weight_kind, context);
  warn_of_thin_levels(table, context);
  return table;
}

}  // namespace

Table make_table(Frame frame, const TableOptions& options, const Context& context) {
  return table_from(*open_source(std::move(frame), options.read), options, context);
}

Table read_table(const std::filesystem::path& path, const TableOptions& options,
                 const Context& context) {
  const std::vector<std::string> expected{options.target, options.time, options.group,
                                          options.weight};
  return table_from(*open_source(path, options.read, expected, context), options, context);
}

}  // namespace ordkit::lab

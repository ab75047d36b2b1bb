#include "table/directions.hpp"

#include <algorithm>
#include <cmath>

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/summary.hpp"

namespace ordkit::lab {
namespace {

std::string_view flag_of(int direction) { return direction > 0 ? "--increasing" : "--decreasing"; }

/// Whether the rank clearly falls from the rows below the column's median to those above it. A weak
/// fall may be other columns' doing, which is often why a user gives a direction.
bool runs_against(const Column& column, int direction, const std::vector<Rank>& ranks) {
  const ColumnSummary summary = ColumnSummary::of(column, {});
  if (summary.quantiles.empty()) return false;
  const double median = summary.median();
  double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;  // NOLINT(*-isolate-declaration): sums
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    const double value = column.values()[row];
    if (std::isnan(value)) continue;
    const double side = (value > median ? 1 : 0) - (value < median ? 1 : 0);
    const double rank = ranks[row];
    n += 1, x += side, y += rank, xx += side * side, yy += rank * rank, xy += side * rank;
  }
  const double correlation = (n * xy - x * y) / std::sqrt((n * xx - x * x) * (n * yy - y * y));
  return -direction * correlation > std::max(0.25, 4 / std::sqrt(n));
}

}  // namespace

std::map<std::string, int> wanted_directions(const ColumnFinder& columns,
                                             const std::vector<std::size_t>& features,
                                             const TableOptions& options) {
  std::map<std::string, int> directions;
  for (const int direction : {1, -1}) {
    for (const std::string& name : direction > 0 ? options.increasing : options.decreasing) {
      const std::size_t column = columns.named(name);
      if (std::ranges::count(features, column) == 0) {
        throw UsageError(quote(name), " is no feature, so ", flag_of(direction), " cannot name it",
                         columns.find(options.time) == column
                             ? "; the column of --time is one only if --features lists it"
                             : "");
      }
      if (directions.try_emplace(columns.names()[column], direction).first->second != direction) {
        throw UsageError(quote(name), " is named by both --increasing and --decreasing");
      }
    }
  }
  return directions;
}

/// A column that was left out moves no prediction, and so needs no direction.
void settle_directions(Table& table, const std::map<std::string, int>& wanted,
                       const Context& context) {
  for (const Column& column : table.features.columns) {
    const auto found = wanted.find(column.name);
    if (found == wanted.end()) continue;
    if (column.kind() == ColumnKind::category) {
      throw UsageError(quote(column.name),
                       " holds categories, and only numbers and times can be monotone; write them "
                       "as numbers, in their order");
    }
    if (runs_against(column, found->second, table.ranks)) {
      context.warn(concat(
          "as ", quote(column.name), " rises, the rows move toward the level ",
          found->second > 0 ? table.levels.labels.front() : table.levels.labels.back(), ", which ",
          flag_of(found->second), " forbids; did you mean ", flag_of(-found->second), "?"));
    }
    table.directions.insert(*found);
  }
}

void require_monotone(const Table& table, const std::string& description_json) {
  if (table.directions.empty()) return;
  const Json about = parse_json(description_json);
  if (about.at("keeps_monotone") == true) return;
  throw UsageError(about.at("spec").get<std::string>(),
                   " cannot keep a column monotone; fit it without --increasing and --decreasing");
}

}  // namespace ordkit::lab

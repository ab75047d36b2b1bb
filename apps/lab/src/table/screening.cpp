#include "table/screening.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "ordkit/lab/output.hpp"
#include "table/row_numbers.hpp"
#include "table/watch.hpp"
#include "text/cells.hpp"
#include "text/interner.hpp"

namespace ordkit::lab {
namespace {

/// The option that leaves it out.
std::string ignoring(const Suspect& suspect) { return "--ignore " + quote(suspect.column.name); }

/// What is wrong, as the rest of a sentence that starts with the column's name.
using Finding = std::optional<std::string>;

Finding is_constant(const Suspect& suspect) {
  const Column& column = suspect.column;
  const double first = column.feature(0);
  for (std::size_t row = 1; row < column.size(); ++row) {
    const double cell = column.feature(row);
    if (cell != first && !(std::isnan(cell) && std::isnan(first))) return std::nullopt;
  }
  return std::isnan(first) ? "is empty, and is left out" : "is constant, and is left out";
}

/// Nearly every row has a value of its own, as with names.
Finding is_identifier(const Suspect& suspect) {
  if (suspect.is_named || suspect.column.categories() == nullptr) return std::nullopt;
  const std::vector<std::size_t> counts = suspect.column.categories()->counts();
  const auto alone = static_cast<std::size_t>(std::ranges::count(counts, 1));
  const std::size_t filled = std::reduce(counts.begin(), counts.end());
  const bool is_mostly_unique = counts.size() > 20 && 5 * alone > 4 * filled;
  if (!is_mostly_unique && !(alone > 4 && alone == suspect.column.size())) return std::nullopt;
  return "looks like an identifier, and is left out; keep it with --categorical";
}

Finding has_too_many_categories(const Suspect& suspect) {
  const Categories* column = suspect.column.categories();
  if (column == nullptr || column->names.size() <= max_categories) return std::nullopt;
  return concat("has ", column->names.size(), " categories, and the most allowed is ",
                max_categories, "; group them, or leave it out with ", ignoring(suspect));
}

Finding has_lookalikes(const Suspect& suspect) {
  if (suspect.column.categories() == nullptr) return std::nullopt;
  const Dictionary& names = suspect.column.categories()->names;
  Interner keys;
  for (std::size_t c = 0; c < names.size(); ++c) {
    const auto first = static_cast<std::size_t>(keys.code_of(lookalike_key(names[c])));
    if (first == c) continue;
    return concat("has both ", quote(names[first]), " and ", quote(names[c]),
                  ", which count as different categories; if they are one, spell them alike");
  }
  return std::nullopt;
}

/// Each level has one value of the column, and no two levels share it.
Finding copies_target(const Suspect& suspect) {
  const Table& table = suspect.table;
  std::vector<double> value_of_level(table.levels.size(), missing_value);
  std::set<double> values;
  std::size_t filled = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double cell = suspect.column.feature(row);
    double& value = value_of_level[static_cast<std::size_t>(table.ranks[row])];
    if (std::isnan(cell)) continue;
    if (std::isnan(value) ? !values.insert(cell).second : value != cell) return std::nullopt;
    value = cell;
    ++filled;
  }
  if (values.size() < 2 || filled < 2 * values.size()) return std::nullopt;
  return "copies the target, so scores will be too good; leave it out with " + ignoring(suspect);
}

Finding is_row_number(const Suspect& suspect) {
  if (suspect.is_named || suspect.is_last_hope || !numbers_the_rows(suspect.column)) {
    return std::nullopt;
  }
  return "only numbers the rows, and is left out; if it measures something, list it in --features";
}

Finding is_lone_row_number(const Suspect& suspect) {
  if (suspect.is_named || !suspect.is_last_hope || !numbers_the_rows(suspect.column)) {
    return std::nullopt;
  }
  return "is the only feature, but may just number the rows; if so, no score holds for new rows";
}

Finding has_missing_code(const Suspect& suspect) {
  const std::span<const double> values = suspect.column.values();
  const auto range_without = [&](double left_out) {
    Bounds range{HUGE_VAL, -HUGE_VAL};
    for (const double value : values) {
      const bool is_inside = value >= range.low && value <= range.high;
      if (!is_inside && value != left_out) {
        range = {std::min(range.low, value), std::max(range.high, value)};
      }
    }
    return range;
  };
  if (suspect.column.kind() != ColumnKind::number) return std::nullopt;
  const Bounds all = range_without(missing_value);
  for (const double end : {all.low, all.high}) {
    if (!is_missing_code(end, {0, 0}) || !is_missing_code(end, range_without(end))) continue;
    return concat(
        "has ", end, " in ",
        plural(static_cast<std::size_t>(std::ranges::count(values, end)), "row"),
        ", far from its other values; if that stands for a missing value, pass --missing ",
        shell_word(concat(suspect.column.name, "=", end)));
  }
  return std::nullopt;
}

/// Each category occurs in one group only. Category means leave out a row's own group, so they
/// learn nothing from such a column.
Finding lies_within_groups(const Suspect& suspect) {
  constexpr std::size_t always_few = 12;
  const Categories* column = suspect.column.categories();
  const std::vector<std::int64_t>& groups = suspect.table.groups.keys;
  if (column == nullptr || groups.empty() || suspect.is_wanted ||
      column->names.size() <= always_few) {
    return std::nullopt;
  }
  std::vector<std::optional<std::int64_t>> group_of(column->names.size());
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (column->codes[row] < 0) continue;
    auto& group = group_of[static_cast<std::size_t>(column->codes[row])];
    if (group.value_or(groups[row]) != groups[row]) return std::nullopt;
    group = groups[row];
  }
  return "has many categories, each within one group, so it says nothing of a new group, and "
         "models may pass it over; to predict for known groups, fit without --group";
}

enum class Response : std::uint8_t { leave_out, refuse, warn };

struct ColumnCheck {
  Finding (*find)(const Suspect&);
  Response response;
};

constexpr std::array column_checks{
    ColumnCheck{is_constant, Response::leave_out},
    ColumnCheck{is_identifier, Response::leave_out},
    ColumnCheck{is_row_number, Response::leave_out},
    ColumnCheck{has_too_many_categories, Response::refuse},
    ColumnCheck{has_lookalikes, Response::warn},
    ColumnCheck{lies_within_groups, Response::warn},
    ColumnCheck{has_missing_code, Response::warn},
    ColumnCheck{copies_target, Response::warn},
    ColumnCheck{is_lone_row_number, Response::warn},
};

}  // namespace

void warn_of_thin_levels(const Table& table, const Context& context) {
  constexpr double fewest_rows = 5;
  std::vector<double> counts(table.levels.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    counts[static_cast<std::size_t>(table.ranks[row])] +=
        table.weight_kind == WeightKind::counts ? table.weight(row) : 1;
  }
  std::vector<std::string> absent;
  std::vector<std::string> thin;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    if (counts[k] < fewest_rows) (counts[k] == 0 ? absent : thin).push_back(table.levels.labels[k]);
  }
  const auto subject = [](const std::vector<std::string>& labels) {
    return concat(labels.size() == 1 ? "level " : "levels ", list_some(labels),
                  labels.size() == 1 ? " has" : " have");
  };
  if (!absent.empty()) context.warn(subject(absent) + " no training rows");
  if (!thin.empty()) {
    context.warn(
        concat(subject(thin), " fewer than ", fewest_rows, " rows, too few to learn well"));
  }
}

std::optional<std::string> screen_feature(const Suspect& suspect, const Context& context) {
  for (const auto& [find, response] : column_checks) {
    const Finding finding = find(suspect);
    if (!finding) continue;
    std::string sentence = concat(quote(suspect.column.name), " ", *finding);
    if (response == Response::leave_out) return sentence;
    if (response == Response::refuse) {
      throw Error(suspect.table.features.origin.source, ": ", sentence);
    }
    context.warn(sentence);
  }
  return std::nullopt;
}

}  // namespace ordkit::lab

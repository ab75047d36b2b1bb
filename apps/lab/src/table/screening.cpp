#include "table/screening.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "ordkit/lab/times.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

bool same_cell(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

bool is_constant(const Frame& frame, std::size_t column) {
  for (std::size_t row = 1; row < frame.rows(); ++row) {
    if (!same_cell(frame.cells(row, column), frame.cells(0, column))) return false;
  }
  return true;
}

/// One number and gaps, as a form records a tick. Imputed, all its rows would be alike.
bool is_tick_box(const Frame& frame, std::size_t column) {
  double tick = std::numeric_limits<double>::quiet_NaN();
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    const double cell = frame.cells(row, column);
    if (std::isnan(cell)) continue;
    if (!std::isnan(tick) && cell != tick) return false;
    tick = cell;
  }
  return true;
}

/// Most values occur once, as names and codes do.
bool is_identifier(const Frame& frame, std::size_t column) {
  std::size_t filled = 0;
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    filled += std::isnan(frame.cells(row, column)) ? 0 : 1;
  }
  const std::size_t distinct = frame.columns[column].words.size();
  return (distinct > 20 && 2 * distinct > filled) || (distinct > 4 && distinct >= frame.rows());
}

/// The rest of a sentence about the column, or nothing if it is worth keeping.
std::string_view why_useless(const Frame& frame, std::size_t column, bool is_inferred_text) {
  if (is_constant(frame, column)) {
    return std::isnan(frame.cells(0, column)) ? " is empty, and is left out"
                                              : " is constant, and is left out";
  }
  if (!is_inferred_text || !is_identifier(frame, column)) return {};
  return looks_like_date(frame.columns[column].words.front())
             ? " holds dates, and is left out; --time makes splits look ahead by it"
             : " looks like an identifier, and is left out; --categorical keeps it";
}

/// The file reader has its own test, on cells. This one is for frames that were made in memory.
void refuse_numbers_as_words(const Frame& frame, const Column& column) {
  if (!frame.lines.empty() ||
      2 * std::ranges::count_if(column.words, is_number) <= std::ssize(column.words)) {
    return;
  }
  const auto stray = std::ranges::find_if_not(column.words, is_number);
  throw Error("the column ", quote(column.name), " holds numbers as text",
              stray == column.words.end() ? "" : ", and " + quote(*stray),
              "; make it numeric, or declare it categorical");
}

void check_categories(const Frame& frame, const Column& column, const Context& context) {
  if (column.words.size() > max_categories) {
    throw Error(frame.source, ": the column ", quote(column.name), " has ", column.words.size(),
                " categories, and the most allowed is ", max_categories,
                "; group them, or pass --ignore ", quote(column.name));
  }
  if (std::ranges::all_of(column.words, looks_like_date)) {
    context.warn(
        concat(quote(column.name),
               " holds dates, and each is used as a category; you may want --time or --ignore"));
  }
  const auto is_code = [](const std::string& word) {
    return word.size() == 2 &&
           std::ranges::all_of(word, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  };
  if (column.had_na && std::ranges::all_of(column.words, is_code)) {
    context.warn(concat("in ", quote(column.name), ", NA counts as missing; if it is a code like ",
                        quote(column.words.front()), ", pass --missing ''"));
  }
  std::map<std::string, std::string> spellings;
  for (const std::string& word : column.words) {
    const auto [first, added] = spellings.emplace(lookalike_key(word), word);
    if (added) continue;
    context.warn(concat("in ", quote(column.name), ", ", quote(first->second), " and ", quote(word),
                        " count as different categories; if they are one, spell them alike"));
    return;
  }
}

/// Each level has one value of the column, and no two levels share it.
bool copies_target(const Table& table, std::size_t column) {
  std::vector<double> value_of_level(table.levels.size(), std::numeric_limits<double>::quiet_NaN());
  std::set<double> values;
  std::size_t filled = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double cell = table.features.cells(row, column);
    double& value = value_of_level[static_cast<std::size_t>(table.ranks[row])];
    if (std::isnan(cell)) continue;
    if (std::isnan(value) ? !values.insert(cell).second : value != cell) return false;
    value = cell;
    ++filled;
  }
  return values.size() > 1 && filled >= 2 * values.size();
}

bool counts_rows(const Frame& frame, std::size_t column) {
  constexpr std::size_t fewest_rows = 20;
  for (std::size_t row = 1; row < frame.rows(); ++row) {
    if (frame.cells(row, column) != frame.cells(row - 1, column) + 1) return false;
  }
  return frame.rows() >= fewest_rows && !frame.columns[column].is_text;
}

void warn_of_thin_levels(const Table& table, const Context& context) {
  constexpr double fewest_rows = 5;
  std::vector<double> counts(table.levels.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    // A weight above 1 may stand for that many rows; one below 1 is still a row.
    counts[static_cast<std::size_t>(table.ranks[row])] += std::max(1.0, table.weight(row));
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

}  // namespace

void screen_features(Table& table, const std::vector<std::string>& categorical,
                     const Context& context) {
  Frame& frame = table.features;
  std::set<std::string> forced;
  for (const std::string& name : categorical) forced.insert(fold_case(name));

  std::vector<std::size_t> kept;
  std::vector<std::string> encoded;
  std::size_t width = 0;
  for (std::size_t j = 0; j < frame.columns.size(); ++j) {
    const Column& column = frame.columns[j];
    const bool is_inferred_text = column.is_text && !forced.contains(fold_case(column.name));
    if (is_inferred_text) refuse_numbers_as_words(frame, column);
    if (const std::string_view why = why_useless(frame, j, is_inferred_text); !why.empty()) {
      table.notes.push_back(concat(quote(column.name), why));
      continue;
    }
    if (!column.is_text && is_tick_box(frame, j)) frame.make_text(j);
    kept.push_back(j);
    width += std::max<std::size_t>(column.words.size(), 1);
    if (!column.is_text) continue;
    check_categories(frame, column, context);
    encoded.push_back(column.name);
  }
  for (const std::string& note : table.notes) context.note(note);
  if (kept.empty()) {
    throw Error(frame.source, ": no column is left to predict ", quote(table.target), " from");
  }
  if (width > max_features) {
    throw Error(frame.source, ": the categories would make ", width,
                " features, and the most allowed is ", max_features,
                "; group them, or leave columns out with --ignore");
  }
  if (!encoded.empty()) context.note("used as categories: " + list_some(encoded));
  if (kept.size() < frame.columns.size()) frame.keep(all_rows(frame.rows()), kept);
}

void warn_of_pitfalls(const Table& table, const Context& context) {
  warn_of_thin_levels(table, context);
  const double total_weight = std::accumulate(table.weights.begin(), table.weights.end(), 0.0);
  if (!table.weights.empty() && total_weight < 0.1 * static_cast<double>(table.rows())) {
    context.warn(
        "the weights are far below 1, but count as rows: penalties and standard errors will be too "
        "large; scale them to a mean of 1");
  }
  for (std::size_t j = 0; j < table.features.columns.size(); ++j) {
    const std::string name = quote(table.features.columns[j].name);
    if (copies_target(table, j)) {
      context.warn(
          concat(name, " copies the target, so scores will be too good; pass --ignore ", name));
    } else if (counts_rows(table.features, j)) {
      context.warn(
          concat(name, " counts the rows, and is used as a feature; you may want --ignore ", name));
    }
  }
}

}  // namespace ordkit::lab

#include "table/target.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "text/missing_words.hpp"
#include "text/words.hpp"

namespace ordkit::lab {
namespace {

/// Several times as quick as std::hash. Adding 0 makes -0 the same as 0.
struct ByBits {
  std::size_t operator()(double value) const noexcept {
    return std::bit_cast<std::uint64_t>(value + 0.0);
  }
};

[[noreturn]] void refuse_words(const Frame& column) {
  std::vector<std::string> words = column.columns[0].words;
  const auto numbers = static_cast<std::size_t>(std::ranges::count_if(words, is_number));
  for (std::size_t row = 0; row < column.rows() && 2 * numbers >= words.size(); ++row) {
    const std::string label = column.text(row, 0);
    if (label.empty() || is_number(label)) continue;
    throw Error(column.where(row, 0), ": ", quote(label),
                " is not a number like the other levels; correct it, or list the levels in order "
                "with --levels");
  }
  std::ranges::sort(words);
  throw UsageError(column.source, ": the levels in ", quote(column.columns[0].name), " are words (",
                   list_some(words, 30),
                   "); give their order, lowest first, with --levels A,B,...");
}

bool is_continuous(const std::vector<double>& values, std::size_t rows) {
  const bool mostly_distinct = 2 * values.size() > rows;
  const bool whole =
      std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  if (!whole) return values.size() > 100 || (values.size() > 10 && mostly_distinct);
  // A long scale with few rows at each level, unlike a price or a count, has hardly any gaps.
  const bool scattered = values.back() - values.front() > 3 * static_cast<double>(values.size());
  return mostly_distinct && values.size() > (scattered ? 30 : 150);
}

bool recurs(const Frame& column, std::size_t row) {
  for (std::size_t later = row + 1; later < column.rows(); ++later) {
    if (column.cells(later, 0) == column.cells(row, 0)) return true;
  }
  return false;
}

}  // namespace

void refuse_summary_rows(const Frame& column) {
  constexpr std::size_t most_summaries = 3;
  constexpr double fewest_rows = 10;
  double count = 0;
  double sum = 0;
  double largest = 0;
  bool all_whole = true;
  for (std::size_t row = 0; row < column.rows(); ++row) {
    const double value = column.cells(row, 0);
    if (std::isnan(value)) continue;
    const bool is_whole = value == std::floor(value);
    if (row + most_summaries >= column.rows() && count >= fewest_rows) {
      const bool is_total =
          std::abs(value - sum) < 1e-6 && std::abs(value) > 3 * largest && largest > 0;
      const bool is_mean = all_whole && !is_whole && std::abs(value - sum / count) <= 0.05;
      if ((is_total || is_mean) && !recurs(column, row)) {
        throw Error(
            column.where(row, 0), ": ", value, " is the ", is_total ? "total" : "average",
            " of the rows above; remove the row, or if it is a level, list them all with --levels");
      }
    }
    ++count;
    sum += value;
    largest = std::max(largest, std::abs(value));
    all_whole = all_whole && is_whole;
  }
}

std::vector<double> distinct_numbers(const Frame& column) {
  std::unordered_set<double, ByBits> distinct;
  for (std::size_t row = 0; row < column.rows() && distinct.size() <= max_levels; ++row) {
    if (!std::isnan(column.cells(row, 0))) distinct.insert(column.cells(row, 0));
  }
  std::vector<double> values(distinct.begin(), distinct.end());
  std::ranges::sort(values);
  return values;
}

Levels infer_levels(const Frame& column) {
  if (column.columns[0].is_text) refuse_words(column);
  const std::vector<double> values = distinct_numbers(column);
  const std::string target = concat(column.source, ": the target ", quote(column.columns[0].name));
  if (values.empty()) throw Error(target, " is empty in every row");
  if (values.size() == 1) {
    throw Error(target, " has only one level, ", values[0], "; a model needs rows of two or more");
  }
  if (values.size() > max_levels) {
    throw Error(target, " has more than ", max_levels,
                " distinct values, the most levels allowed, and looks continuous; group it into "
                "levels first");
  }
  if (is_continuous(values, column.rows())) {
    throw Error(target, " looks continuous, with ", values.size(), " distinct values such as ",
                values[1], " in ", column.rows(),
                " rows; group it into levels first, or list them with --levels");
  }
  refuse_summary_rows(column);
  Levels levels = Levels::of_numbers(values);
  const WordMatcher matcher(levels.labels);
  for (const std::string& spelling : column.columns[0].spellings) {
    if (const auto level = matcher.find(spelling)) levels.labels[*level] = spelling;
  }
  return levels;
}

std::vector<Rank> read_ranks(const Frame& column, const Levels& levels,
                             const ReadOptions& options) {
  const MissingWords missing(options);
  const WordMatcher matcher(levels.labels);
  const auto rank_at = [&](std::size_t row) {
    const std::string label = column.text(row, 0);
    if (const auto level = matcher.find(label)) return static_cast<Rank>(*level);
    const auto number = parse_number(label, options.decimal);
    if (missing.has(trim(label)) || (number && missing.has(number->value))) return no_rank;
    throw Error(column.where(row, 0), ": ", quote(label), " is not one of the levels (",
                list_some(levels.labels, 30), "); correct it, or add it to --levels");
  };

  std::unordered_map<double, Rank, ByBits> known;
  std::vector<Rank> ranks(column.rows(), no_rank);
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    const double cell = column.cells(row, 0);
    if (std::isnan(cell)) continue;
    const auto found = known.find(cell);
    ranks[row] = found != known.end() ? found->second : known[cell] = rank_at(row);
  }
  return ranks;
}

}  // namespace ordkit::lab

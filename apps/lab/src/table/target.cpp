#include "table/target.hpp"

#include <algorithm>
#include <cmath>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"

namespace ordkit::lab {
namespace {

struct LabelsInUse {
  explicit LabelsInUse(const Target& target) {
    const MissingMarkers missing(target.options);
    const Categories& column = *target.column.categories();
    const std::vector<std::size_t> counts = column.counts();
    for (std::size_t c = 0; c < counts.size(); ++c) {
      const std::string_view label = trim(column.names[c]);
      if (counts[c] == 0 || missing.has(label)) continue;
      if (const auto number = parse_number(label, target.options.decimal)) {
        numbers.push_back(number->value);
      } else {
        texts.push_back(c);
      }
    }
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  }

  std::vector<double> numbers;     ///< Distinct and sorted.
  std::vector<std::size_t> texts;  ///< The categories that are no numbers.
};

[[noreturn]] void refuse_texts(const Target& target, const LabelsInUse& labels) {
  const Categories& column = *target.column.categories();
  if (labels.numbers.size() >= labels.texts.size()) {
    throw Error(target.origin.cell(column.first_row_of(labels.texts.front()), target.column),
                " is not a number like the other levels; correct it, or list the levels in order "
                "with --levels");
  }
  std::vector<std::string> all = Levels::of_numbers(labels.numbers).labels;
  for (const std::size_t c : labels.texts) all.push_back(column.names[c]);
  std::ranges::sort(all);
  throw UsageError(target.origin.source, ": the levels in ", quote(target.column.name),
                   " are words (", list_some(all, 30),
                   "); give their order, lowest first, with --levels");
}

bool is_continuous(const std::vector<double>& values, std::size_t rows) {
  const bool mostly_distinct = 2 * values.size() > rows;
  const bool whole =
      std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  if (!whole) return values.size() > 100 || (values.size() > 10 && mostly_distinct);
  // A long scale with few rows at each level, unlike a price or a count, has hardly any holes.
  const bool scattered = values.back() - values.front() > 3 * static_cast<double>(values.size());
  return mostly_distinct && values.size() > (scattered ? 30 : 150);
}

/// A spreadsheet's closing total or average would become a level, and wreck every error.
void refuse_summary_rows(const Target& target, std::span<const double> values) {
  constexpr std::size_t most_summaries = 3;
  constexpr double fewest_rows = 10;
  double count = 0;
  double sum = 0;
  double largest = 0;
  bool all_whole = true;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double value = values[row];
    if (std::isnan(value)) continue;
    const bool is_whole = value == std::floor(value);
    if (row + most_summaries >= values.size() && count >= fewest_rows) {
      const bool is_total =
          std::abs(value - sum) < 1e-6 && std::abs(value) > 3 * largest && largest > 0;
      const bool is_mean = all_whole && !is_whole && std::abs(value - sum / count) <= 0.05;
      if ((is_total || is_mean) && std::ranges::count(values.subspan(row), value) == 1) {
        throw Error(
            target.origin.place(row, target.column), ": ", value, " is the ",
            is_total ? "total" : "average",
            " of the rows above; remove the row, or if it is a level, list them all with --levels");
      }
    }
    ++count;
    sum += value;
    largest = std::max(largest, std::abs(value));
    all_whole = all_whole && is_whole;
  }
}

}  // namespace

Levels Target::infer_levels() const {
  const LabelsInUse labels(*this);
  if (!labels.texts.empty()) refuse_texts(*this, labels);
  const Numbers cells = as_numbers(column, origin, options);
  const std::vector<double>& values = labels.numbers;
  const std::string target = concat(origin.source, ": the target ", quote(column.name));
  if (values.empty()) throw Error(target, " is empty in every row");
  if (values.size() == 1) {
    throw Error(target, " has only one level, ", values[0], "; a model needs rows of two or more");
  }
  if (values.size() > max_levels) {
    throw Error(target, " has more than ", max_levels,
                " distinct values, the most levels allowed, and looks continuous; group it into "
                "levels first");
  }
  if (is_continuous(values, column.size())) {
    throw Error(target, " looks continuous, with ", values.size(), " distinct values such as ",
                values[1], " in ", column.size(),
                " rows; group it into levels first, or list them with --levels");
  }
  refuse_summary_rows(*this, cells.values);

  // A user would want +1 or 01 back in that form.
  Levels levels = Levels::of_numbers(values);
  const Dictionary plain(levels.labels);
  for (const std::string& label : column.categories()->names.entries()) {
    if (!label.starts_with('+') && !has_leading_zero(label)) continue;
    if (const auto level = plain.find(label, options.decimal)) {
      levels.labels[*level] = without_zero_fraction(label);
    }
  }
  return levels;
}

Levels Target::widen(const Levels& levels) const {
  LabelsInUse labels(*this);
  if (!labels.texts.empty()) return levels;
  const Numbers cells = as_numbers(column, origin, options);
  labels.numbers.insert(labels.numbers.end(), levels.values.begin(), levels.values.end());
  Levels wider = Levels::of_numbers(labels.numbers);
  if (wider.size() > levels.size()) refuse_summary_rows(*this, cells.values);
  for (std::size_t k = 0; k < levels.size(); ++k) {
    wider.labels[wider.place_of(levels.values[k])] = levels.labels[k];
  }
  return wider.size() <= max_levels ? wider : levels;
}

std::vector<Rank> Target::ranks(const Levels& levels) const {
  const MissingMarkers missing(options);
  const Dictionary known(levels.labels, Spelling::any_case);
  Categories labels = *column.categories();
  labels.drop_unused_names();
  std::vector<Rank> by_label;
  for (const std::string& label : labels.names.entries()) {
    const auto level = known.find(label, options.decimal);
    if (!level && !missing.has(trim(label))) {
      throw Error(origin.cell(labels.first_row_of(by_label.size()), column),
                  " is not one of the levels (", list_some(levels.labels, 30),
                  "); correct it, or add it to --levels when fitting");
    }
    by_label.push_back(level ? static_cast<Rank>(*level) : no_rank);
  }
  static_assert(no_rank == missing_code);
  labels.recode(by_label, known);
  return std::move(labels.codes);
}

}  // namespace ordkit::lab

#include "frame/conversions.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cmath>

#include "frame/features.hpp"
#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"
#include "text/decimal_marks.hpp"

namespace ordkit::lab {
namespace {

constexpr std::string_view is_infinite =
    " is infinite; write a finite number, or leave the cell empty";

std::string_view why_no_number(std::string_view text) {
  const std::string key = fold_case(text.substr(text.find_first_of("+-") == 0 ? 1 : 0));
  if (key == "inf" || key == "infinity") return is_infinite;
  if (parse_number(text, DecimalMark::point) || parse_number(text, DecimalMark::comma)) {
    return " seems to group thousands; say with --decimal whether the decimal mark is the point or "
           "the comma";
  }
  return " is not a number; correct it, or mark it as a missing value with --missing";
}

std::vector<double> parse_numbers(const Column& column, const Origin& origin,
                                  const ReadOptions& options, std::string_view remedy) {
  const Categories& texts = *column.categories();
  const MissingMarkers missing(options);
  std::vector<double> values(texts.names.size(), missing_value);
  std::vector<bool> is_read(values.size());
  DecimalMarks marks;
  for (std::size_t row = 0; row < texts.codes.size(); ++row) {
    const auto category = static_cast<std::size_t>(texts.codes[row]);
    if (texts.codes[row] < 0 || is_read[category]) continue;
    is_read[category] = true;
    const std::string_view text = trim(texts.names[category]);
    if (missing.has(text)) continue;
    const auto number = parse_number(text, options.decimal);
    if (!number) throw Error(origin.cell(row, column), why_no_number(text), remedy);
    if (number->mark != '\0') marks.see(number->mark, text, origin.line(row), column.name);
    values[category] = number->value;
  }
  if (options.decimal == DecimalMark::detect) {
    marks.check(origin.source, origin.usual_decimal_mark, origin.unit);
  }
  return spread_over_rows(texts, values);
}

}  // namespace

Categories as_categories(Column column) {
  if (auto* categories = std::get_if<Categories>(&column.cells)) return std::move(*categories);
  const std::span<const double> values = column.values();
  tsl::robin_map<double, Code> known;
  Interner names;
  std::vector<Code> codes(values.size(), missing_code);
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (std::isnan(values[row])) continue;
    auto [entry, added] = known.try_emplace(values[row]);
    if (added) entry.value() = names.code_of(column.text(row));
    codes[row] = entry->second;
  }
  return {std::move(codes), Dictionary(std::move(names).release())};
}

Numbers as_numbers(Column column, const Origin& origin, const ReadOptions& options,
                   std::string_view remedy) {
  if (column.categories() != nullptr) return {parse_numbers(column, origin, options, remedy)};
  const std::span<const double> cells = column.values();
  const auto infinite = std::ranges::find_if(cells, [](double cell) { return std::isinf(cell); });
  if (infinite != cells.end()) {
    throw Error(origin.cell(static_cast<std::size_t>(infinite - cells.begin()), column),
                is_infinite);
  }
  if (auto* times = std::get_if<Times>(&column.cells)) return {std::move(times->days)};
  Numbers numbers = std::get<Numbers>(std::move(column.cells));
  if (options.missing) {
    const MissingMarkers missing(options);
    for (const double marker : missing.numbers()) {
      std::ranges::replace(numbers.values, marker, missing_value);
    }
  }
  return numbers;
}

Categories tidy_categories(Column column, const MissingMarkers& missing, std::string_view kept) {
  Categories categories = as_categories(std::move(column));
  categories.drop_unused_names();
  rename_categories(categories, [&](std::string_view name) {
    name = trim(name);
    return name != kept && missing.has(name) ? std::string() : compose(without_zero_fraction(name));
  });
  return categories;
}

std::vector<double> spread_over_rows(const Categories& column,
                                     const std::vector<double>& by_category) {
  std::vector<double> values(column.codes.size());
  std::ranges::transform(column.codes, values.begin(), [&](Code code) {
    return code < 0 ? missing_value : by_category[static_cast<std::size_t>(code)];
  });
  return values;
}

}  // namespace ordkit::lab

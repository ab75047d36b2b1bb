#include "frame/conversions.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cmath>

#include "frame/number_column.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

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
                   std::string_view remedy, const NumberFormat* trained) {
  if (column.categories() != nullptr) {
    return parse_numbers(column, origin, options, remedy, trained);
  }
  const std::span<const double> cells = column.values();
  const auto infinite = std::ranges::find_if(cells, [](double cell) { return std::isinf(cell); });
  if (infinite != cells.end()) {
    refuse_infinite(column, static_cast<std::size_t>(infinite - cells.begin()), origin);
  }
  if (auto* times = std::get_if<Times>(&column.cells)) return {std::move(times->days)};
  Numbers numbers = std::get<Numbers>(std::move(column.cells));
  if (options.missing || !options.missing_by_column.empty()) {
    const MissingMarkers missing(options, column.name);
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

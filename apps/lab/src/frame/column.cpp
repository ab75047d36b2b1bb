#include "ordkit/lab/column.hpp"

#include <algorithm>
#include <cmath>

#include "frame/conversions.hpp"
#include "frame/features.hpp"
#include "ordkit/sdk/subset.hpp"
#include "text/clock.hpp"
#include "text/dates.hpp"

namespace ordkit::lab {

std::vector<std::size_t> Categories::counts() const {
  std::vector<std::size_t> rows(names.size());
  for (const Code code : codes) {
    if (code >= 0) ++rows[static_cast<std::size_t>(code)];
  }
  return rows;
}

std::size_t Categories::first_row_of(std::size_t category) const {
  return static_cast<std::size_t>(std::ranges::find(codes, static_cast<Code>(category)) -
                                  codes.begin());
}

void Categories::use_stored_numbers() {
  const ValueLabels codes_of = std::exchange(value_labels, {});
  rename_categories(*this, [&](const std::string& name) {
    return codes_of.contains(name) ? to_text(codes_of.at(name)) : name;
  });
}

void Categories::name_as_in(const Dictionary& known) {
  int lead = 0;
  for (const auto& [label, code] : value_labels) {
    lead += (known.find(to_text(code)) ? 1 : 0) - (known.find(label) ? 1 : 0);
  }
  if (lead > 0) use_stored_numbers();
}

void Categories::recode(std::span<const Code> replacements, Dictionary new_names) {
  for (Code& code : codes) code = code < 0 ? code : replacements[static_cast<std::size_t>(code)];
  names = std::move(new_names);
}

void Categories::drop_unused_names() {
  const std::vector<std::size_t> rows = counts();
  if (std::ranges::count(rows, 0) == 0) return;
  std::vector<Code> replacements;
  std::vector<std::string> used;
  for (std::size_t c = 0; c < rows.size(); ++c) {
    replacements.push_back(static_cast<Code>(used.size()));
    if (rows[c] > 0) used.push_back(names[c]);
  }
  recode(replacements, Dictionary(std::move(used), names.spelling()));
}

std::string time_text(double days, TimeKind kind) {
  return kind == TimeKind::date ? date_text(days) : clock_text(days);
}

std::size_t Column::size() const {
  return categories() != nullptr ? categories()->codes.size() : values().size();
}

std::span<const double> Column::values() const {
  if (const auto* numbers = std::get_if<Numbers>(&cells)) return numbers->values;
  if (const auto* times = std::get_if<Times>(&cells)) return times->days;
  return {};
}

double Column::feature(std::size_t row) const {
  return categories() != nullptr ? as_feature(categories()->codes[row]) : values()[row];
}

std::string Column::text(std::size_t row) const {
  if (const Categories* column = categories()) {
    const Code code = column->codes[row];
    return code < 0 ? std::string() : column->names[static_cast<std::size_t>(code)];
  }
  const double value = values()[row];
  if (std::isnan(value)) return {};
  const auto* times = std::get_if<Times>(&cells);
  return times != nullptr ? time_text(value, times->format.kind)
                          : to_text(value + 0.0);  // -0 is 0.
}

Column Column::select(std::span<const std::size_t> rows) const {
  if (const Categories* column = categories()) {
    Categories selected{gather(column->codes, rows), column->names, column->has_declared_order,
                        column->value_labels};
    selected.drop_unused_names();
    return {name, std::move(selected)};
  }
  if (const auto* times = std::get_if<Times>(&cells)) {
    return {name, Times{gather(times->days, rows), times->format}};
  }
  return {name, Numbers{gather(values(), rows), std::get<Numbers>(cells).format}};
}

}  // namespace ordkit::lab

#include "ordkit/lab/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace ordkit::lab {

std::string_view ColumnType::kind_name() const {
  constexpr std::array<std::string_view, 3> times{"date", "time of day", "duration"};
  if (kind == ColumnKind::time) return times[static_cast<std::size_t>(time.kind)];
  return kind == ColumnKind::number ? "number" : "category";
}

std::string ColumnType::show(double value) const {
  return kind == ColumnKind::time ? time_text(value, time.kind) : fmt::format("{:.7g}", value);
}

Schema schema_of(const Frame& frame) {
  Schema schema;
  for (const Column& column : frame.columns) {
    ColumnType& type = schema.emplace_back(ColumnType{.name = column.name, .kind = column.kind()});
    if (column.categories() != nullptr) type.categories = column.categories()->names;
    if (const auto* times = std::get_if<Times>(&column.cells)) type.time = times->format;
    if (const auto* numbers = std::get_if<Numbers>(&column.cells)) type.number = numbers->format;
  }
  return schema;
}

std::vector<std::string> names_of(const Schema& schema) {
  std::vector<std::string> names(schema.size());
  std::ranges::transform(schema, names.begin(), &ColumnType::name);
  return names;
}

std::vector<std::string> used_names(const Schema& schema) {
  std::vector<std::string> names;
  for (const ColumnType& type : schema) {
    if (type.is_used) names.push_back(type.name);
  }
  return names;
}

}  // namespace ordkit::lab

// Looks things up in a component's report.
#pragma once

#include <stdexcept>
#include <string>

#include "ordkit/host/json.hpp"
#include "ordkit/interfaces.hpp"

namespace ordkit::test {

inline Json report_of(const Fitted& fitted) { return parse_json(fitted.report().json()); }

/// The item of `list` whose `key` is `value`.
inline Json find(const Json& list, const std::string& key, const Json& value) {
  for (const Json& item : list) {
    if (item.at(key) == value) return item;
  }
  throw std::out_of_range("nothing with " + key + " " + value.dump());
}

inline Json scalar(const Json& report, const std::string& name) {
  return find(report["scalars"], "name", name)["value"];
}
inline Json table_rows(const Json& report, const std::string& name) {
  return find(report["tables"], "name", name)["rows"];
}

inline Json cell_of(const Json& report, const std::string& table, const std::string& row,
                    const std::string& column) {
  for (const Json& each : report["tables"]) {
    const std::vector<std::string> columns = each["columns"];
    const auto place =
        static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
    for (const Json& cells : each["rows"]) {
      if (each["name"] == table && cells[0] == row) return cells.at(place);
    }
  }
  throw std::out_of_range(concat("no row ", row, " in a table ", table));
}

}  // namespace ordkit::test

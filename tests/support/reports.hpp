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

}  // namespace ordkit::test

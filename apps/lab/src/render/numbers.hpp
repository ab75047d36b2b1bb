// Numbers in text tables.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "ordkit/host/json.hpp"
#include "ordkit/text.hpp"

namespace ordkit::lab {

inline std::string fixed(const Json& number) {
  if (!number.is_number()) return "-";
  const std::string text = fmt::format("{:.3f}", number.get<double>());
  return text == "-0.000" ? text.substr(1) : text;
}

inline std::string with_margin(const Json& value, const Json& margin) {
  return margin.is_number() ? concat(fixed(value), " \u00b1", fixed(margin)) : fixed(value);
}

inline std::string percent(const Json& share, int digits = 1) {
  return share.is_number() ? fmt::format("{:.{}f}%", 100 * share.get<double>(), digits) : "-";
}

/// Empty if the levels are their own values. Else it says what a mean of them counts.
inline std::string scale_phrase(const Json& results) {
  const Json& levels = results["levels"];
  const Json& values = results["level_values"];
  const auto value_text = [](const Json& value) { return Json(to_text(value.get<double>())); };
  if (std::ranges::equal(levels, values, {}, {}, value_text)) return "";
  return concat(", where ", levels.front().get<std::string>(), " counts as ",
                values.front().get<double>(), " and ", levels.back().get<std::string>(), " as ",
                values.back().get<double>());
}

}  // namespace ordkit::lab

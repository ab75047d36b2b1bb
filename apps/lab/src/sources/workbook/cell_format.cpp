#include "sources/workbook/cell_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "ordkit/text.hpp"
#include "text/cells.hpp"
#include "text/clock.hpp"
#include "text/dates.hpp"

namespace ordkit::lab {
namespace {

/// The first section in lower case, without literal text, colours, conditions and locales.
std::string placeholders_of(std::string_view code) {
  std::string kept;
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    if (code[i] == '"' || code[i] == '[') {
      const std::size_t end = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
      const bool is_elapsed = code[i] == '[' && code.find_first_not_of("hHmMsS", i + 1) == end;
      if (is_elapsed) kept += 'h';
      i = end;
    } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else {
      kept += static_cast<char>(std::tolower(static_cast<unsigned char>(code[i])));
    }
  }
  return kept;
}

std::string exact_clock_text(double days) {
  const double milliseconds = std::round(std::abs(days) * seconds_per_day * 1e3);
  const double fraction = std::fmod(milliseconds, 1e3);
  const std::string whole =
      clock_text(std::copysign(milliseconds - fraction, days) / 1e3 / seconds_per_day);
  return fraction == 0 ? whole : fmt::format("{}.{:03.0f}", whole, fraction);
}

}  // namespace

CellFormat CellFormat::of_code(std::string_view code) {
  const std::string kept = placeholders_of(code);
  const auto has = [&](std::string_view letters) {
    return kept.find_first_of(letters) != std::string::npos;
  };
  if (kept == "general" || kept == "standard") return {};
  if (has("%")) return {Kind::percentage};
  if (has("#?") || (has("0") && !has("s"))) {
    constexpr std::size_t most_digits = 20;
    const bool is_padded = kept.size() > 1 && kept.size() <= most_digits &&
                           kept.find_first_not_of('0') == std::string::npos;
    return is_padded ? CellFormat{Kind::padded, kept.size()} : CellFormat{};
  }
  if (has("yd") || (has("m") && !has("hs"))) return {Kind::date};
  return {has("hs") ? Kind::clock : Kind::number};
}

CellFormat CellFormat::built_in(std::size_t id) {
  const auto within = [&](std::size_t first, std::size_t last) {
    return id >= first && id <= last;
  };
  if (within(9, 10)) return {Kind::percentage};
  if (within(18, 21) || within(32, 33) || within(45, 47)) return {Kind::clock};
  return {within(14, 22) || within(27, 36) || within(50, 58) ? Kind::date : Kind::number};
}

std::string CellFormat::text_of(double value, double day_0) const {
  constexpr double longest_duration = 10'000;  // A larger one is a date that shows only its time.
  const bool is_whole = value == std::floor(value) && std::abs(value) < exact_below;
  switch (kind) {
    case Kind::percentage: return fmt::format("{:.15g}%", 100 * value);
    case Kind::clock:
      return std::abs(value) < longest_duration ? exact_clock_text(value)
                                                : date_text(day_0 + value);
    case Kind::date: return date_text(day_0 + value);
    default:
      return is_whole ? fmt::format("{:0{}}", static_cast<std::int64_t>(value), digits)
                      : to_text(value);
  }
}

}  // namespace ordkit::lab

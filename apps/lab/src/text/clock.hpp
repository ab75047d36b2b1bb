// What the text of a time of day or a duration means. Both are counted in days.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ordkit::lab {

inline constexpr double seconds_per_day = 86'400;

/// Such as 14:30, 2:30:15.5 PM or 14:30+02:00. It is in UTC, so it may lie outside 0 to 1.
std::optional<double> parse_time_of_day(std::string_view text);

/// Such as 36:15:00, "3 days 04:05:06", "1h 30m" or PT1H30M. Of two figures, the first is hours.
/// "1,000 hours" is none, unless the comma is the decimal mark.
std::optional<double> parse_duration(std::string_view text, char decimal_mark = '.');

/// Such as 36:15:00.
std::string clock_text(double days);

}  // namespace ordkit::lab

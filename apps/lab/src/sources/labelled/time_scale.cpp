#include "sources/labelled/time_scale.hpp"

#include <date/date.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "text/cells.hpp"
#include "text/clock.hpp"

namespace ordkit::lab {
namespace {

constexpr double start_of_1960 = -3'653;
constexpr double start_of_gregorian_calendar = -141'428;

std::optional<TimeScale> in_stata(std::string_view format) {
  format.remove_prefix(std::min(format.find_first_not_of("%-"), format.size()));
  if (format.starts_with('d') || format.starts_with("td")) return TimeScale{.day_0 = start_of_1960};
  if (format.starts_with("tc")) {
    const bool shows_only_time =
        format.size() > 2 && format.find_first_of("dyn", 2) == std::string_view::npos;
    return TimeScale{.kind = shows_only_time ? TimeKind::time_of_day : TimeKind::date,
                     .day_0 = shows_only_time ? 0 : start_of_1960,
                     .per_day = 1e3 * seconds_per_day};
  }
  for (const auto& [start, per_year] : {std::pair{"tw", 52}, {"tm", 12}, {"tq", 4}, {"th", 2}}) {
    if (format.starts_with(start)) return TimeScale{.per_year = per_year};
  }
  return std::nullopt;
}

}  // namespace

std::optional<TimeScale> TimeScale::of(std::string_view display_format, Format file) {
  const std::string format = is_ascii(display_format) ? fold_case(display_format) : "";
  const auto is_any = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts,
                               [&](std::string_view start) { return format.starts_with(start); });
  };
  if (file == Format::stata) return in_stata(format);
  if (is_any({"time", "dtime", "mtime", "hhmm", "mmss", "tod", "e8601tm", "b8601tm", "is8601tm"})) {
    return TimeScale{.kind = TimeKind::duration, .per_day = seconds_per_day};
  }
  if (file == Format::spss || file == Format::spss_portable) {
    if (!is_any({"date", "adate", "edate", "jdate", "sdate", "qyr", "moyr", "wkyr", "ymdhms"})) {
      return std::nullopt;
    }
    return TimeScale{.day_0 = start_of_gregorian_calendar, .per_day = seconds_per_day};
  }
  if (is_any({"datetime", "dateampm", "dtdate", "mdyampm", "nldatm", "e8601dt", "b8601dt",
              "is8601dt", "e8601dz", "e8601dn"})) {
    return TimeScale{.day_0 = start_of_1960, .per_day = seconds_per_day};
  }
  if (!is_any({"date", "ddmmyy", "mmddyy", "yymm", "mmyy", "monyy", "yymon", "yyq", "julian",
               "weekdat", "worddat", "nldate", "e8601da", "b8601da", "is8601da"})) {
    return std::nullopt;
  }
  return TimeScale{.day_0 = start_of_1960};
}

double TimeScale::days(double count) const {
  if (per_year == 0) {
    // In two parts, to round as a date and a time in text do.
    const double whole = std::floor(count / per_day);
    return day_0 + whole + (count - whole * per_day) / per_day;
  }
  const double years = std::floor(count / per_year);
  if (!(std::abs(years) < 8'000)) return std::nan("");
  const auto period = static_cast<int>(count - years * per_year);
  const bool is_weekly = per_year == 52;
  const date::sys_days start =
      date::year{1960 + static_cast<int>(years)} / (is_weekly ? 1 : 1 + period * 12 / per_year) / 1;
  return start.time_since_epoch().count() + (is_weekly ? 7 * period : 0);
}

}  // namespace ordkit::lab

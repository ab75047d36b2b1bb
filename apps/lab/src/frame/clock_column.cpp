#include "frame/clock_column.hpp"

#include <algorithm>

#include "frame/conversions.hpp"
#include "ordkit/error.hpp"
#include "text/clock.hpp"

namespace ordkit::lab {
namespace {

/// 2 for 59:30, and 3 for 1:02:03. It is 0 if the text says more, as 2:30 PM does.
std::ptrdiff_t bare_parts(std::string_view text) {
  const bool is_bare = text.find_first_not_of("-0123456789:.,") == std::string_view::npos;
  return is_bare ? 1 + std::ranges::count(text, ':') : 0;
}

ClockForm form_of(const Dictionary& texts) {
  bool has_any = false;
  bool has_seconds = false;
  bool is_wall_clock = true;
  for (const std::string& text : texts.entries()) {
    const std::ptrdiff_t parts = bare_parts(text);
    if (parts < 2) continue;
    if (parts == 2 && text.find_first_of(".,") != std::string::npos) {
      return ClockForm::minutes_seconds;
    }
    has_any = true;
    has_seconds = has_seconds || parts == 3;
    is_wall_clock = is_wall_clock && text.find(':') == 2 && parse_time_of_day(text);
  }
  if (!has_any) return ClockForm::unknown;
  if (is_wall_clock) return ClockForm::wall;
  return has_seconds ? ClockForm::hours_minutes_seconds : ClockForm::hours_minutes;
}

/// Whether the text could be in other units than the rest of its column.
bool is_in_doubt(std::string_view text, const TimeFormat& format) {
  const std::ptrdiff_t parts = bare_parts(text);
  if (format.clock == ClockForm::wall) return parts == 2 && !parse_time_of_day(text);
  if (format.clock == ClockForm::hours_minutes_seconds) return parts == 2;
  // A spreadsheet adds the seconds to a time of day.
  return format.clock == ClockForm::hours_minutes && parts == 3 &&
         (format.kind == TimeKind::duration || !text.ends_with(":00"));
}

}  // namespace

Times parse_clocks(const Column& column, TimeFormat format, const Origin& origin,
                   std::string_view remedy) {
  const Categories& texts = *column.categories();
  if (format.clock == ClockForm::unknown) format.clock = form_of(texts.names);
  std::vector<double> days;
  for (const std::string& text : texts.names.entries()) {
    const auto cell = [&] { return origin.cell(texts.first_row_of(days.size()), column); };
    auto value = parse_time_of_day(text);
    if (!value) value = parse_duration(text, origin.usual_decimal_mark);
    if (!value) {
      throw Error(cell(),
                  format.kind == TimeKind::duration ? " is not a duration; write it as 36:15:00"
                                                    : " is not a time of day; write it as 14:30",
                  remedy);
    }
    if (is_in_doubt(text, format)) {
      throw Error(cell(),
                  " is not written like the column's other times, and two figures could be hours "
                  "and minutes, or minutes and seconds; write them all alike, such as 0:59:30",
                  remedy);
    }
    const bool starts_with_minutes =
        format.clock == ClockForm::minutes_seconds && bare_parts(text) == 2;
    days.push_back(starts_with_minutes ? *value / 60 : *value);
  }
  return {spread_over_rows(texts, days), format};
}

}  // namespace ordkit::lab

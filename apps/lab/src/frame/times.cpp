#include "ordkit/lab/times.hpp"

#include <algorithm>
#include <cmath>

#include "frame/conversions.hpp"
#include "frame/date_column.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"
#include "text/clock.hpp"
#include "text/dates.hpp"

namespace ordkit::lab {
namespace {

/// Such as 30s or 3D, which is more often an age band or a code than a duration.
bool is_number_and_letter(std::string_view text) {
  return is_number(trim(text.substr(0, text.size() - 1)));
}

/// 59:30 beside 1:02:03 may be minutes and seconds. On a 24-hour clock, 08:30 beside 08:30:15 is
/// not.
void refuse_mixed_clocks(const Column& column, const Origin& origin, std::string_view remedy) {
  const std::vector<std::string>& texts = column.categories()->names.entries();
  const auto bare_colons = [](const std::string& text) {
    const bool is_bare = text.find_first_not_of("0123456789:.,") == std::string::npos;
    return is_bare ? std::ranges::count(text, ':') : 0;
  };
  const auto with_colons = [&](int count) { return std::ranges::find(texts, count, bare_colons); };
  const auto is_on_the_clock = [&](const std::string& text) {
    return bare_colons(text) == 0 || (text.find(':') == 2 && parse_time_of_day(text));
  };
  if (with_colons(1) == texts.end() || with_colons(2) == texts.end() ||
      std::ranges::all_of(texts, is_on_the_clock)) {
    return;
  }
  const auto category = static_cast<std::size_t>(with_colons(1) - texts.begin());
  throw Error(origin.cell(column.categories()->first_row_of(category), column),
              " could be hours and minutes, or minutes and seconds; give it three parts, like ",
              quote(*with_colons(2)), remedy);
}

std::vector<double> parse_clocks(const Column& column, TimeKind kind, const Origin& origin,
                                 std::string_view remedy) {
  refuse_mixed_clocks(column, origin, remedy);
  const Categories& texts = *column.categories();
  std::vector<double> days;
  for (const std::string& text : texts.names.entries()) {
    auto value = parse_time_of_day(text);
    if (!value) value = parse_duration(text);
    if (!value) {
      throw Error(origin.cell(texts.first_row_of(days.size()), column),
                  kind == TimeKind::duration ? " is not a duration; write it as 36:15:00"
                                             : " is not a time of day; write it as 14:30",
                  remedy);
    }
    days.push_back(*value);
  }
  return spread_over_rows(texts, days);
}

void refuse_months_as_decimals(const Column& column, const Origin& origin) {
  const auto is_month_dot_year = [](double value) {
    const double year = 1e4 * std::fmod(value, 1);
    return value > 1 && value < 13 && year > 1950 && year < 2090 &&
           std::abs(year - std::round(year)) < 1e-6 && std::round(year) != 2000;
  };
  const std::span<const double> values = column.values();
  if (2 * std::ranges::count_if(values, is_month_dot_year) <= std::ssize(values)) return;
  const auto first = std::ranges::find_if(values, is_month_dot_year) - values.begin();
  throw Error(origin.place(static_cast<std::size_t>(first), column),
              ": these times look like months such as 02.2020, which would sort wrongly as "
              "numbers; write 2020-02");
}

/// As numbers or times.
Column order_of_rows(const Column& column, const Origin& origin, const ReadOptions& options,
                     const Context& context) {
  const auto has_seven_or_eight_digits = [](double value) {
    return !(value < 1e6 || value >= 1e8);
  };
  if (column.kind() == ColumnKind::time) return column;
  if (column.categories() != nullptr ||
      std::ranges::all_of(column.values(), has_seven_or_eight_digits)) {
    const Column texts{column.name, tidy_categories(column, MissingMarkers(options))};
    const Dictionary& names = texts.categories()->names;
    if (are_compact_dates(names) || !std::ranges::all_of(names.entries(), is_number)) {
      return {column.name, parse_times(texts, {.order = options.dates}, origin, context,
                                       ", or use plain numbers throughout")};
    }
  }
  Column numbers{column.name, as_numbers(column, origin, options)};
  refuse_months_as_decimals(numbers, origin);
  return numbers;
}

}  // namespace

TimeGuess guess_times(const Dictionary& texts) {
  constexpr std::size_t enough = 100;
  double sampled = 0;
  double dates = 0;
  double times_of_day = 0;
  double clocks = 0;
  bool only_codes = true;
  for (std::size_t i = 0; i < texts.size(); i += 1 + texts.size() / enough) {
    const std::string& text = texts[i];
    ++sampled;
    if (text.find_first_of("0123456789") == std::string::npos || is_number(text)) continue;
    const bool is_time_of_day = parse_time_of_day(text).has_value();
    if (is_time_of_day || parse_duration(text)) {
      times_of_day += is_time_of_day ? 1 : 0;
      only_codes = only_codes && is_number_and_letter(text);
      ++clocks;
    } else if (is_date(text)) {
      ++dates;
    }
  }
  if (only_codes || dates >= clocks) return {TimeKind::date, dates / std::max(sampled, 1.0)};
  return {times_of_day == clocks ? TimeKind::time_of_day : TimeKind::duration, clocks / sampled};
}

bool are_compact_dates(const Dictionary& texts) {
  return texts.size() > 0 && std::ranges::all_of(texts.entries(), [](const std::string& text) {
           return is_digits(text) && is_date(text);
         });
}

Times parse_times(const Column& column, TimeFormat format, const Origin& origin,
                  const Context& context, std::string_view remedy) {
  if (format.kind != TimeKind::date) {
    return {parse_clocks(column, format.kind, origin, remedy), format};
  }
  const DateColumn dates(column, format.order, origin, context, remedy);
  format.order = dates.order();
  return {dates.days(), format};
}

std::vector<std::int64_t> read_ticks(const Column& column, const Origin& origin,
                                     const ReadOptions& options, const Context& context) {
  constexpr double largest = 9e12;
  const Column times = order_of_rows(column, origin, options, context);
  std::vector<std::int64_t> ticks;
  ticks.reserve(times.size());
  for (const double value : times.values()) {
    if (std::isnan(value)) {
      throw Error(origin.place(ticks.size(), column),
                  ": the date is missing; fill it in, or remove the row");
    }
    if (std::abs(value) > largest) {
      throw Error(origin.place(ticks.size(), column), ": ", value,
                  " is too large for a time; use a coarser unit, such as seconds");
    }
    ticks.push_back(std::llround(value * ticks_per_time_unit));
  }
  return ticks;
}

}  // namespace ordkit::lab

#include "ordkit/lab/times.hpp"

#include <algorithm>
#include <cmath>

#include "frame/clock_column.hpp"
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

/// Such as 2011-12, which would also read as a month.
bool is_season(std::string_view text) {
  if (text.size() != 7 || !is_digits(text.substr(0, 4)) || !is_digits(text.substr(5))) return false;
  return std::fmod(parse_plain_number(text.substr(2, 2)) + 1, 100) ==
         parse_plain_number(text.substr(5));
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

/// Microseconds or nanoseconds since 1970, which as plain numbers would be too large for ticks.
Column fine_epochs_as_dates(Column column) {
  for (const double per_second : {1e6, 1e9}) {
    const auto is_outside = [&](double value) {
      return value < 1e8 * per_second || value > 1e10 * per_second;
    };
    if (std::ranges::any_of(column.values(), is_outside)) continue;
    std::vector<double> days = std::get<Numbers>(std::move(column.cells)).values;
    for (double& value : days) value /= per_second * seconds_per_day;
    return {std::move(column.name), Times{std::move(days)}};
  }
  return column;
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
    const Column texts{column.name, tidy_categories(column, MissingMarkers(options, column.name))};
    const Dictionary& names = texts.categories()->names;
    if (are_compact_dates(names) || !std::ranges::all_of(names.entries(), is_number)) {
      return {column.name, parse_times(texts, {.order = options.dates}, origin, context,
                                       ", or use plain numbers throughout")};
    }
  }
  Column numbers{column.name, as_numbers(column, origin, options)};
  refuse_months_as_decimals(numbers, origin);
  return fine_epochs_as_dates(std::move(numbers));
}

}  // namespace

TimeGuess guess_times(const Dictionary& texts) {
  if (texts.size() > 1 && std::ranges::all_of(texts.entries(), is_season)) return {};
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
  if (format.kind != TimeKind::date) return parse_clocks(column, format, origin, remedy);
  const DateColumn dates(column, format.order, origin, context, remedy);
  if (!format.is_text) dates.refuse_days_without_year();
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

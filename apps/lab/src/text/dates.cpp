#include "text/dates.hpp"

#include <date/date.h>
#include <date/iso_week.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <sstream>
#include <vector>

#include "ordkit/dataset.hpp"
#include "text/cells.hpp"
#include "text/clock.hpp"

namespace ordkit::lab {
namespace {

using Day = date::sys_days;

/// The first of the formats that reads all of `text` as a real day or month.
template <class Fields>
std::optional<Fields> scan(const std::string& text, const std::vector<const char*>& formats) {
  constexpr date::year earliest{1000};  // %Y would also take the 21 of 21/09/22.
  // Making a stream costs more than reading a date from it.
  thread_local std::istringstream stream = [] {
    std::istringstream made;
    made.imbue(std::locale::classic());
    return made;
  }();
  for (const char* format : formats) {
    Fields fields{};
    stream.clear();
    stream.str(text);
    date::from_stream(stream, format, fields);
    const bool is_read = !stream.fail() && stream.peek() == std::char_traits<char>::eof();
    if (is_read && fields.ok() && fields.year() >= earliest) return fields;
  }
  return std::nullopt;
}

/// 2024Q4, Q4 2024 or 2024-W49, and Stata's 2024m12 and 2024h2.
std::optional<Day> start_of_period(const std::string& spaced) {
  static const std::regex form(R"((\d{4}) ?([hqmw])(\d\d?)|([hq])(\d) ?(\d{4}))",
                               std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(spaced, parts, form)) return std::nullopt;
  const bool year_first = parts[1].matched;
  const int year = std::stoi(parts.str(year_first ? 1 : 6));
  const int number = std::stoi(parts.str(year_first ? 3 : 5));
  const std::string period = fold_case(parts.str(year_first ? 2 : 4));
  if (period == "w") {
    const auto monday = iso_week::year{year} / number / iso_week::mon;
    return monday.ok() ? std::optional<Day>(monday) : std::nullopt;
  }
  static const std::map<std::string, int> months_in{{"m", 1}, {"q", 3}, {"h", 6}};
  const int month = months_in.at(period) * (number - 1) + 1;
  return month >= 1 && month <= 12 ? std::optional<Day>(date::year{year} / month / 1)
                                   : std::nullopt;
}

/// With the forms that the calendar library lacks, such as 05jan2024, Sept and 3rd, made plain.
std::string with_plain_words(const std::string& spaced) {
  static const std::regex run_together(R"(^(\d\d?)([a-z]{3})(\d\d|\d{4})$)");
  static const std::regex odd_ending(R"(\b(sep)t\b|\b(\d\d?)(st|nd|rd|th)\b)");
  constexpr std::size_t longest = 40;
  if (spaced.size() > longest || !is_ascii(spaced) ||
      spaced.find_first_not_of("0123456789 ") == std::string::npos) {
    return spaced;
  }
  return std::regex_replace(std::regex_replace(fold_case(spaced), run_together, "$1 $2 $3"),
                            odd_ending, "$1$2");
}

/// Such as 20241231. As a number, 01122024 has lost its first digit.
std::optional<Day> parse_compact(std::string figures, DateOrder order) {
  if (figures.size() == 7) figures.insert(0, "0");
  if (figures.size() != 8) return std::nullopt;
  for (const char* format : {"%Y%m%d", order == DateOrder::month_first ? "%m%d%Y" : "%d%m%Y"}) {
    const auto day = scan<date::year_month_day>(figures, {format});
    if (day && day->year() >= date::year{1800} && day->year() < date::year{2200}) return *day;
  }
  return std::nullopt;
}

std::optional<Day> parse_month(const std::string& spaced, bool is_hyphenated) {
  std::vector<const char*> formats{"%Y %m", "%m %Y", "%b %Y", "%Y %b"};
  // Spreadsheets show a month as Dec-20, whereas "Dec 20" is a day without its year.
  if (is_hyphenated) formats.push_back("%b %y");
  const auto month = scan<date::year_month>(spaced, formats);
  return month ? std::optional<Day>(*month / 1) : std::nullopt;
}

std::optional<Day> find_day(std::string_view text, DateOrder order) {
  std::string spaced;
  for (const char letter : text) {
    const bool separates = std::string_view("-/., ").find(letter) != std::string_view::npos;
    if (!separates || !spaced.ends_with(' ')) spaced += separates ? ' ' : letter;
  }
  if (spaced.ends_with(' ')) spaced.pop_back();
  spaced = with_plain_words(spaced);
  if (const auto spaces = std::ranges::count(spaced, ' '); spaces < 2) {
    if (const auto period = start_of_period(spaced)) return period;
    return spaces == 0 ? parse_compact(spaced, order)
                       : parse_month(spaced, text.find('-') != std::string_view::npos);
  }
  std::vector<const char*> formats{"%Y %m %d", "%d %b %Y",    "%b %d %Y",
                                   "%Y %b %d", "%a %d %b %Y", "%a %b %d %Y"};
  if (order == DateOrder::day_first) formats.push_back("%d %m %Y");
  if (order == DateOrder::month_first) formats.push_back("%m %d %Y");
  // %y would also take one digit, and so the last of 4-4-2 or 10.15.7.
  if (spaced.size() - spaced.rfind(' ') == 3) {
    formats.insert(formats.end(), {"%d %b %y", "%b %d %y"});
    if (order == DateOrder::day_first) formats.push_back("%d %m %y");
    if (order == DateOrder::month_first) formats.push_back("%m %d %y");
    if (order == DateOrder::year_first && spaced.find(' ') == 2) formats.push_back("%y %m %d");
  }
  return scan<date::year_month_day>(spaced, formats);
}

}  // namespace

Timestamp split_timestamp(std::string_view text) {
  // The time of day starts at the word that holds the first colon.
  const std::size_t colon = text.find(':');
  const bool is_sas_form = colon == 9 && is_digits(text.substr(5, 4));  // 05JAN2024:14:30:00
  const std::size_t split =
      colon == std::string_view::npos || is_sas_form ? colon : text.find_last_of(" T", colon);
  const auto time =
      split == std::string_view::npos ? std::nullopt : parse_time_of_day(text.substr(split + 1));
  return time ? Timestamp{text.substr(0, split), *time} : Timestamp{text};
}

std::optional<double> parse_day(std::string_view text, DateOrder order) {
  const auto day = find_day(text, order);
  return day ? std::optional<double>(day->time_since_epoch().count()) : std::nullopt;
}

bool is_date(std::string_view text) {
  return std::ranges::any_of(every_date_order, [day = split_timestamp(text).day](DateOrder order) {
    return find_day(day, order).has_value();
  });
}

std::optional<double> place_invalid_date(const std::string& text) {
  constexpr std::string_view form = "0000-00-00";
  const auto shape = [](char letter) { return letter >= '0' && letter <= '9' ? '0' : letter; };
  if (!std::ranges::equal(text, form, {}, shape)) return std::nullopt;
  const date::year year{std::stoi(text)};
  const int month = std::stoi(text.substr(5));
  const int day = std::stoi(text.substr(8));
  const bool could_be_swapped = month > 12 && day <= 12;
  if (month < 1 || month > 31 || day < 1 || day > 31 || could_be_swapped ||
      (year / month / day).ok()) {
    return std::nullopt;
  }
  const date::sys_days last = year / std::min(month, 12) / date::last;
  return last.time_since_epoch().count() + 1 - (32.0 * (32 - month) - day) / ticks_per_time_unit;
}

int year_of(double days) {
  return int{date::year_month_day(Day(date::days(static_cast<int>(std::floor(days))))).year()};
}

std::string date_text(double days) {
  constexpr double furthest = 2'932'897;  // The year 10000.
  if (!(std::abs(days) < furthest)) return concat("day ", days);
  const double rounded = std::round(days * seconds_per_day) / seconds_per_day;
  const double whole = std::floor(rounded);
  const date::year_month_day day = Day(date::days(static_cast<int>(whole)));
  return fmt::format("{:04}-{:02}-{:02}{}", int{day.year()}, unsigned{day.month()},
                     unsigned{day.day()},
                     rounded == whole ? "" : " " + clock_text(rounded - whole));
}

}  // namespace ordkit::lab

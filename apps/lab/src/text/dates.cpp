#include "text/dates.hpp"

#include <date/date.h>
#include <date/iso_week.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <sstream>
#include <vector>

#include "ordkit/dataset.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

using Day = date::sys_days;

/// Seconds since midnight in UTC, so it may be negative. The date library overflows on a malformed
/// time, so it is not given this part.
std::optional<double> parse_time(std::string_view text) {
  static const std::regex form(
      R"(([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:[.,]\d{1,9})?))? ?([ap]m)? ?)"
      R"((?:z|utc|gmt)?(?:([+-])([01]?\d)(?::?([0-5]\d))?)?)",
      std::regex::icase);
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, form)) return std::nullopt;
  const auto number = [&](std::size_t part) {
    return parse_number(parts.str(part)).value_or(Numeral{}).value;
  };
  double hour = number(1);
  if (parts[4].matched && hour > 12) return std::nullopt;
  if (parts[4].matched) hour = std::fmod(hour, 12) + (fold_case(parts.str(4)) == "pm" ? 12 : 0);
  const double ahead = (parts.str(5) == "-" ? -1 : 1) * (60 * number(6) + number(7));
  return 60 * (60 * hour + number(2) - ahead) + number(3);
}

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

/// 2024Q4, Q4 2024 or 2024-W49.
std::optional<Day> parse_period(const std::string& words) {
  static const std::regex form(R"((\d{4}) ?q([1-4])|q([1-4]) ?(\d{4})|(\d{4}) ?w(\d\d?))",
                               std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(words, parts, form)) return std::nullopt;
  const auto number = [&](std::size_t part) { return std::stoi(parts.str(part)); };
  if (parts[5].matched) {
    const auto monday = iso_week::year{number(5)} / number(6) / iso_week::mon;
    return monday.ok() ? std::optional<Day>(monday) : std::nullopt;
  }
  const bool year_first = parts[1].matched;
  return date::year{number(year_first ? 1 : 4)} / (3 * number(year_first ? 2 : 3) - 2) / 1;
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

std::optional<Day> parse_month(const std::string& words, bool is_hyphenated) {
  std::vector<const char*> formats{"%Y %m", "%m %Y", "%b %Y", "%Y %b"};
  // Spreadsheets show a month as Dec-20, whereas "Dec 20" is a day without its year.
  if (is_hyphenated) formats.push_back("%b %y");
  const auto month = scan<date::year_month>(words, formats);
  return month ? std::optional<Day>(*month / 1) : std::nullopt;
}

std::optional<Day> parse_day(std::string_view text, DateOrder order) {
  std::string words;
  for (const char letter : text) {
    const bool separates = std::string_view("-/., ").find(letter) != std::string_view::npos;
    if (!separates || !words.ends_with(' ')) words += separates ? ' ' : letter;
  }
  if (words.ends_with(' ')) words.pop_back();
  if (const auto gaps = std::ranges::count(words, ' '); gaps < 2) {
    if (const auto period = parse_period(words)) return period;
    return gaps == 0 ? parse_compact(words, order)
                     : parse_month(words, text.find('-') != std::string_view::npos);
  }
  std::vector<const char*> formats{"%Y %m %d", "%d %b %Y", "%b %d %Y",    "%Y %b %d",
                                   "%d %b %y", "%b %d %y", "%a %d %b %Y", "%a %b %d %Y"};
  if (order == DateOrder::day_first) formats.insert(formats.end(), {"%d %m %Y", "%d %m %y"});
  if (order == DateOrder::month_first) formats.insert(formats.end(), {"%m %d %Y", "%m %d %y"});
  if (order == DateOrder::year_first) formats.push_back("%y %m %d");
  return scan<date::year_month_day>(words, formats);
}

}  // namespace

std::optional<Ticks> parse_date(std::string_view text, DateOrder order) {
  // The time of day starts at the word that holds the first colon.
  const std::size_t colon = text.find(':');
  const std::size_t split =
      colon == std::string_view::npos ? colon : text.find_last_of(" T", colon);
  const auto day = parse_day(text.substr(0, split), order);
  const auto time = split == std::string_view::npos ? 0.0 : parse_time(text.substr(split + 1));
  if (!day || !time) return std::nullopt;
  return day->time_since_epoch().count() * ticks_per_time_unit +
         std::llround(*time / 86'400 * ticks_per_time_unit);
}

std::optional<Ticks> place_by_digits(const std::string& text) {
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
  return (last.time_since_epoch().count() + 1) * ticks_per_time_unit - (32 * (32 - month) - day);
}

int year_of(Ticks time) {
  return int{date::year_month_day(Day(date::days(time / ticks_per_time_unit))).year()};
}

}  // namespace ordkit::lab

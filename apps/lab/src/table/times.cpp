#include "ordkit/lab/times.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <regex>
#include <sstream>

#include "csv/cells.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {
namespace {

using Ticks = std::int64_t;

constexpr std::array all_orders{DateOrder::day_first, DateOrder::month_first,
                                DateOrder::year_first};

/// Seconds since midnight in UTC, so it may be negative. The date library overflows on a malformed
/// time, so it is not given this part.
std::optional<double> parse_time(std::string_view text) {
  static const std::regex form(
      R"(([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:[.,]\d{1,9})?))? ?([ap]m)? ?)"
      R"((?:z|utc|gmt|([+-])([01]\d)(?::?([0-5]\d))?)?)",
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

/// Reads dates on the assumption of one order. A four-digit year first needs no assumption.
class DateParser {
public:
  explicit DateParser(DateOrder order)
      : formats_{"%Y %m %d", "%d %b %Y", "%b %d %Y",    "%Y %b %d",
                 "%d %b %y", "%b %d %y", "%a %d %b %Y", "%a %b %d %Y"} {
    if (order == DateOrder::day_first) formats_.insert(formats_.end(), {"%d %m %Y", "%d %m %y"});
    if (order == DateOrder::month_first) formats_.insert(formats_.end(), {"%m %d %Y", "%m %d %y"});
    if (order == DateOrder::year_first) formats_.push_back("%y %m %d");
    stream_.imbue(std::locale::classic());
  }

  std::optional<Ticks> parse(std::string_view text) {
    // The time of day starts at the word that holds the first colon.
    const std::size_t colon = text.find(':');
    const std::size_t split =
        colon == std::string_view::npos ? colon : text.find_last_of(" T", colon);
    const auto day = parse_day(text.substr(0, split));
    const auto time = split == std::string_view::npos ? 0.0 : parse_time(text.substr(split + 1));
    if (!day || !time) return std::nullopt;
    return day->time_since_epoch().count() * ticks_per_time_unit +
           std::llround(*time / 86'400 * ticks_per_time_unit);
  }

private:
  template <class... Results>
  bool scan(const std::string& text, const char* format, Results&&... results) {
    stream_.clear();
    stream_.str(text);
    date::from_stream(stream_, format, std::forward<Results>(results)...);
    return !stream_.fail() && stream_.peek() == std::char_traits<char>::eof();
  }

  std::optional<date::sys_days> parse_day(std::string_view text) {
    constexpr date::year earliest{1000};  // %Y would also take the 21 of 21/09/22.
    std::string words;
    for (const char letter : text) {
      const bool separates = std::string_view("-/., ").find(letter) != std::string_view::npos;
      if (!separates || !words.ends_with(' ')) words += separates ? ' ' : letter;
    }
    if (words.ends_with(' ')) words.pop_back();
    if (std::ranges::count(words, ' ') == 1) {
      for (const char* format : {"%Y %m", "%m %Y", "%b %Y"}) {
        date::year_month month{};
        if (scan(words, format, month) && month.ok() && month.year() >= earliest) return month / 1;
      }
      return std::nullopt;
    }
    for (const char* format : formats_) {
      date::year_month_day day{};
      if (scan(words, format, day) && day.ok() && day.year() >= earliest) return day;
    }
    return std::nullopt;
  }

  std::vector<const char*> formats_;
  std::istringstream stream_;
};

/// A slip such as 2020-13-15 or 2021-02-30 names no day, but its digits leave no doubt of its
/// order. It goes in the last moments of the day that it follows.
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

/// Two-digit years run from 1969 to 2068, so rows from before 1969 would land after all others.
void check_century(const Frame& frame, std::size_t column, std::span<const std::size_t> rows,
                   const std::vector<Ticks>& times) {
  constexpr Ticks year_2040 = 25'567 * ticks_per_time_unit;
  constexpr Ticks year_2000 = 10'957 * ticks_per_time_unit;
  const auto [first, last] = std::ranges::minmax_element(times);
  if (times.empty() || *first >= year_2000 || *last < year_2040) return;
  const std::size_t row = rows[static_cast<std::size_t>(last - times.begin())];
  const date::year_month_day day{date::sys_days(date::days(*last / ticks_per_time_unit))};
  if (frame.text(row, column).find(to_text(int{day.year()})) != std::string::npos) return;
  throw Error(frame.where(row, column), ": ", quote(frame.text(row, column)),
              " could be in either century; write the years in full");
}

void warn_of_slips(const Frame& frame, std::size_t column, std::span<const std::size_t> rows,
                   const Context& context) {
  const std::vector<std::string>& words = frame.columns[column].words;
  std::vector<bool> seen(words.size());
  for (const std::size_t row : rows) {
    const auto word = static_cast<std::size_t>(frame.cells(row, column));
    if (!seen[word] && place_by_digits(words[word])) {
      context.warn(concat(frame.where(row, column), ": ", quote(words[word]),
                          " is not on the calendar, and is put in order by its digits"));
    }
    seen[word] = true;
  }
}

/// The column under one order, as far as it can be read.
std::vector<Ticks> read_dates(const Frame& frame, std::size_t column,
                              std::span<const std::size_t> rows, DateOrder order) {
  DateParser parser(order);
  const std::vector<std::string>& words = frame.columns[column].words;
  std::vector<std::optional<Ticks>> known(words.size());
  std::vector<Ticks> times;
  for (const std::size_t row : rows) {
    const auto word = static_cast<std::size_t>(frame.cells(row, column));
    std::optional<Ticks>& time = known[word];
    if (!time) time = parser.parse(words[word]);
    if (!time) time = place_by_digits(words[word]);
    if (!time) break;
    times.push_back(*time);
  }
  return times;
}

std::vector<Ticks> read_numbers(const Frame& frame, std::size_t column,
                                std::span<const std::size_t> rows) {
  constexpr double largest = 9e12;
  const auto is_month_dot_year = [&](std::size_t row) {
    const double year = 1e4 * std::fmod(frame.cells(row, column), 1);
    return frame.cells(row, column) > 1 && frame.cells(row, column) < 13 && year > 1950 &&
           year < 2090 && std::abs(year - std::round(year)) < 1e-6 && std::round(year) != 2000;
  };
  if (2 * std::ranges::count_if(rows, is_month_dot_year) > std::ssize(rows)) {
    throw Error(frame.where(*std::ranges::find_if(rows, is_month_dot_year), column),
                ": these times look like months such as 02.2020, which would sort wrongly as "
                "numbers; write 2020-02");
  }
  std::vector<Ticks> times;
  for (const std::size_t row : rows) {
    const double value = frame.cells(row, column);
    if (std::abs(value) > largest) {
      throw Error(frame.where(row, column), ": ", value,
                  " is too large for a time; use a coarser unit, such as seconds");
    }
    times.push_back(std::llround(value * ticks_per_time_unit));
  }
  return times;
}

}  // namespace

std::vector<Ticks> read_times(const Frame& frame, std::size_t column,
                              std::span<const std::size_t> rows, DateOrder order,
                              const Context& context) {
  for (const std::size_t row : rows) {
    if (!std::isnan(frame.cells(row, column))) continue;
    throw Error(frame.where(row, column), ": the date is missing; fill it in, or remove the row");
  }
  if (!frame.columns[column].is_text) return read_numbers(frame, column, rows);

  std::vector<Ticks> best;
  for (const DateOrder candidate : all_orders) {
    if (order != DateOrder::detect && order != candidate) continue;
    std::vector<Ticks> times = read_dates(frame, column, rows, candidate);
    if (best.size() == rows.size() && times.size() == rows.size() && times != best) {
      const std::size_t row =
          rows[static_cast<std::size_t>(std::ranges::mismatch(times, best).in1 - times.begin())];
      throw Error(frame.where(row, column), ": ", quote(frame.text(row, column)),
                  " can be read in more than one way; say which with --dates day-first, "
                  "month-first or year-first");
    }
    if (times.size() > best.size()) best = std::move(times);
  }
  if (best.size() == rows.size()) {
    check_century(frame, column, rows, best);
    warn_of_slips(frame, column, rows, context);
    return best;
  }

  // In a column of plain numbers, the word is at fault and not the first number.
  const auto unread = rows.subspan(best.size());
  const auto word = std::ranges::find_if(
      unread, [&](std::size_t row) { return !parse_number(frame.text(row, column)); });
  const std::size_t row = best.empty() && word != unread.end() ? *word : unread.front();
  throw Error(frame.where(row, column), ": ", quote(frame.text(row, column)), " is not a date",
              best.empty() ? "" : " like those above it",
              "; write it as 2024-12-31, or use plain numbers throughout");
}

bool looks_like_date(std::string_view text) {
  return std::ranges::any_of(
      all_orders, [&](DateOrder order) { return DateParser(order).parse(text).has_value(); });
}

}  // namespace ordkit::lab

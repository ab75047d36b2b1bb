#include "ordkit/lab/times.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_set>

#include "ordkit/dataset.hpp"
#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"
#include "text/dates.hpp"

namespace ordkit::lab {
namespace {

constexpr std::array all_orders{DateOrder::day_first, DateOrder::month_first,
                                DateOrder::year_first};

/// Two-digit years run from 1969 to 2068, so rows from before 1969 would land after all others.
void check_century(const Frame& frame, std::size_t column, std::span<const std::size_t> rows,
                   const std::vector<Ticks>& times) {
  const auto [first, last] = std::ranges::minmax_element(times);
  if (times.empty() || year_of(*first) >= 2000 || year_of(*last) < 2040) return;
  const std::size_t row = rows[static_cast<std::size_t>(last - times.begin())];
  if (frame.text(row, column).find(to_text(year_of(*last))) != std::string::npos) return;
  throw Error(frame.where(row, column), ": ", quote(frame.text(row, column)),
              " could be in either century; write the years in full");
}

/// Dec-20 is how a spreadsheet shows a month, but could be a day without its year. The days of
/// several months leave gaps or fill a whole month; the years of a table do neither.
void check_short_months(const Frame& frame, std::size_t column, std::span<const std::size_t> rows) {
  constexpr int fewest_days = 28;
  std::set<int> endings;
  for (const std::size_t row : rows) {
    const std::string text = frame.text(row, column);
    const std::size_t dash = text.find('-');
    if (dash == std::string::npos || dash + 3 < text.size() ||
        std::isalpha(static_cast<unsigned char>(text[0])) == 0) {
      return;
    }
    endings.insert(static_cast<int>(parse_number(text.substr(dash + 1)).value_or(Numeral{}).value));
  }
  if (endings.empty() || *endings.begin() == 0 || *endings.rbegin() > 31) return;
  const int span = *endings.rbegin() - *endings.begin() + 1;
  if (span == std::ssize(endings) && span < fewest_days) return;
  throw Error(frame.where(rows[0], column), ": ", quote(frame.text(rows[0], column)),
              " could be a month, or a day without its year; write the years in full");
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
  const std::vector<std::string>& words = frame.columns[column].words;
  std::vector<std::optional<Ticks>> known(words.size());
  std::vector<Ticks> times;
  for (const std::size_t row : rows) {
    const auto word = static_cast<std::size_t>(frame.cells(row, column));
    std::optional<Ticks>& time = known[word];
    if (!time) time = parse_date(words[word], order);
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

/// Numbers such as 20241231 or 31122024, every one of which is a day under some order.
bool are_compact_dates(const Frame& frame, std::size_t column, std::span<const std::size_t> rows) {
  std::unordered_set<double> seen;
  return std::ranges::all_of(rows, [&](std::size_t row) {
    const double value = frame.cells(row, column);
    return value == std::floor(value) &&
           (!seen.insert(value).second || looks_like_date(to_text(value)));
  });
}

std::vector<Ticks> read_words(const Frame& frame, std::size_t column,
                              std::span<const std::size_t> rows, DateOrder order,
                              const Context& context) {
  std::vector<Ticks> best;
  for (const DateOrder candidate : all_orders) {
    if (order != DateOrder::detect && order != candidate) continue;
    std::vector<Ticks> times = read_dates(frame, column, rows, candidate);
    if (best.size() == rows.size() && times.size() == rows.size() && times != best) {
      const std::size_t row =
          rows[static_cast<std::size_t>(std::ranges::mismatch(times, best).in1 - times.begin())];
      throw Error(frame.where(row, column), ": ", quote(frame.text(row, column)),
                  " can be read in more than one way; say which with --dates day-first, "
                  "month-first or year-first, or write it as 2024-12-31");
    }
    if (times.size() > best.size()) best = std::move(times);
  }
  if (best.size() == rows.size()) {
    check_short_months(frame, column, rows);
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

}  // namespace

std::vector<Ticks> read_times(const Frame& frame, std::size_t column,
                              std::span<const std::size_t> rows, DateOrder order,
                              const Context& context) {
  for (const std::size_t row : rows) {
    if (!std::isnan(frame.cells(row, column))) continue;
    throw Error(frame.where(row, column), ": the date is missing; fill it in, or remove the row");
  }
  if (!frame.columns[column].is_text) {
    if (!are_compact_dates(frame, column, rows)) return read_numbers(frame, column, rows);
    Frame digits = frame.one_column(column);
    digits.make_text(0);
    return read_words(digits, 0, rows, order, context);
  }
  return read_words(frame, column, rows, order, context);
}

bool looks_like_date(std::string_view text) {
  return std::ranges::any_of(all_orders,
                             [&](DateOrder order) { return parse_date(text, order).has_value(); });
}

}  // namespace ordkit::lab

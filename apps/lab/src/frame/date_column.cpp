#include "frame/date_column.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "frame/conversions.hpp"
#include "text/cells.hpp"
#include "text/dates.hpp"
#include "text/interner.hpp"

namespace ordkit::lab {

DateColumn::DateColumn(const Column& column, DateOrder order, const Origin& origin,
                       const Context& context, std::string_view remedy)
    : column_(column), origin_(origin), remedy_(remedy), order_(order) {
  Interner days;
  for (const std::string& text : column.categories()->names.entries()) {
    const auto [day, time_of_day] = split_timestamp(text);
    day_of_category_.push_back(static_cast<std::size_t>(days.code_of(day)));
    time_of_category_.push_back(time_of_day);
  }
  day_texts_ = std::move(days).release();
  if (day_texts_.empty()) return;

  if (order == DateOrder::detect) {
    settle_order();
  } else {
    day_values_ = read_while_valid(order);
  }
  if (day_values_.size() < day_texts_.size()) refuse_unread();
  refuse_either_century();
  for (std::size_t day = 0; day < day_texts_.size(); ++day) {
    if (!place_invalid_date(day_texts_[day])) continue;
    context.warn(first_cell(day) + " is not on the calendar, and is put in order by its digits");
  }
}

std::vector<double> DateColumn::days() const {
  std::vector<double> by_category = time_of_category_;
  for (std::size_t c = 0; c < by_category.size(); ++c) {
    by_category[c] += day_values_[day_of_category_[c]];
  }
  return spread_over_rows(*column_.categories(), by_category);
}

std::vector<double> DateColumn::read_while_valid(DateOrder order) const {
  std::vector<double> values;
  for (const std::string& text : day_texts_) {
    auto value = parse_day(text, order);
    if (!value) value = place_invalid_date(text);
    if (!value) break;
    values.push_back(*value);
  }
  return values;
}

/// Leaves the values of the order that reads furthest.
void DateColumn::settle_order() {
  for (const DateOrder order : every_date_order) {
    std::vector<double> values = read_while_valid(order);
    if (values.size() > day_values_.size()) {
      day_values_ = std::move(values);
      order_ = order;
    } else if (values.size() == day_texts_.size()) {
      const auto differs = std::ranges::mismatch(values, day_values_).in1;
      if (differs != values.end()) {
        throw Error(first_cell(static_cast<std::size_t>(differs - values.begin())),
                    " can be read in more than one way; say with --dates whether it is day-first, "
                    "month-first or year-first, or write it as 2024-12-31");
      }
      order_ = DateOrder::detect;
    }
  }
}

void DateColumn::refuse_unread() const {
  // In a column of plain numbers, the text is at fault and not the first number.
  const auto text = std::ranges::find_if_not(day_texts_, is_number);
  const bool blames_text = day_values_.empty() && text != day_texts_.end();
  const auto day =
      blames_text ? static_cast<std::size_t>(text - day_texts_.begin()) : day_values_.size();
  if (is_date(day_texts_[day]) && order_ != DateOrder::detect) {
    throw Error(first_cell(day), " is not a date if read ", name_of(order_),
                " like the others; correct it, or give their order with --dates");
  }
  throw Error(first_cell(day), " is not a date; write it as 2024-12-31", remedy_);
}

/// Dec-20 is how a spreadsheet shows a month, but could be a day without its year. The days of
/// several months leave holes or fill a whole month; the years of a table do neither.
void DateColumn::refuse_days_without_year() const {
  constexpr int fewest_days = 28;
  std::set<int> endings;
  for (const std::string& text : day_texts_) {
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
  throw Error(first_cell(0),
              " could be a month, or a day without its year; write the years in full", remedy_);
}

/// Two-digit years run from 1969 to 2068, so rows from before 1969 would land after all others.
void DateColumn::refuse_either_century() const {
  const auto [first, last] = std::ranges::minmax_element(day_values_);
  if (year_of(*first) >= 2000 || year_of(*last) < 2040) return;
  const auto day = static_cast<std::size_t>(last - day_values_.begin());
  if (day_texts_[day].find(to_text(year_of(*last))) != std::string::npos) return;
  throw Error(first_cell(day), " could be in either century; write the years in full", remedy_);
}

std::string DateColumn::first_cell(std::size_t day) const {
  const auto category = std::ranges::find(day_of_category_, day) - day_of_category_.begin();
  return origin_.cell(column_.categories()->first_row_of(static_cast<std::size_t>(category)),
                      column_);
}

}  // namespace ordkit::lab

// What the text of one date means. Dates are counted in days since 1970.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

struct Timestamp {
  std::string_view day{};
  double time_of_day = 0;
};

/// Takes off the time of day, if the text ends with one.
Timestamp split_timestamp(std::string_view text);

/// A day, or the start of a week, month or quarter. `order` matters only where the digits alone
/// leave it open.
std::optional<double> parse_day(std::string_view text, DateOrder order);

/// Under some order, with or without a time of day.
bool is_date(std::string_view text);

/// An invalid date such as 2020-13-15 or 2021-02-30 names no day, but its digits leave no doubt of
/// its order. It goes in the last moments of the day that it follows.
std::optional<double> place_invalid_date(const std::string& text);

int year_of(double days);

/// Such as 2024-12-31, or 2024-12-31 14:30:00.
std::string date_text(double days);

}  // namespace ordkit::lab

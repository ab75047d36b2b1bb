// What the text of one date means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

using Ticks = std::int64_t;

/// A day with or without a time, or the start of a week, month or quarter. `order` matters only
/// where the digits alone leave it open.
std::optional<Ticks> parse_date(std::string_view text, DateOrder order);

/// A slip such as 2020-13-15 or 2021-02-30 names no day, but its digits leave no doubt of its
/// order. It goes in the last moments of the day that it follows.
std::optional<Ticks> place_by_digits(const std::string& text);

int year_of(Ticks time);

}  // namespace ordkit::lab

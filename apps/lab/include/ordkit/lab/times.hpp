// Reads a column of dates or plain numbers as ticks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"
#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

/// A time for each of `rows`. Throws if one is missing or unreadable, or if the column reads
/// differently day-first and month-first.
std::vector<std::int64_t> read_times(const Frame& frame, std::size_t column,
                                     std::span<const std::size_t> rows, DateOrder order,
                                     const Context& context);

bool looks_like_date(std::string_view text);

}  // namespace ordkit::lab

// Reads a column as dates, times of day or durations.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// What kind of time some texts spell, and the share of them that do.
struct TimeGuess {
  TimeKind kind = TimeKind::date;
  double share = 0;
};

/// From a sample of the texts.
TimeGuess guess_times(const Dictionary& texts);

/// Digits such as 20241231 or 31122024, each of which is a day under some order.
bool are_compact_dates(const Dictionary& texts);

/// Reads a column of categories whose names are times. The result has the form that they
/// showed. Throws if one is unreadable, or if they can be read in two ways; `remedy` ends that
/// message.
Times parse_times(const Column& column, TimeFormat format, const Origin& origin,
                  const Context& context, std::string_view remedy = {});

/// Dates or plain numbers as ticks, to put rows in order by. Throws if one is missing.
std::vector<std::int64_t> read_ticks(const Column& column, const Origin& origin,
                                     const ReadOptions& options, const Context& context);

}  // namespace ordkit::lab

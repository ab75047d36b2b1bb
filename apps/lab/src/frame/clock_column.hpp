// Reads a column of times of day or durations as a whole, since 59:30 alone cannot show its units.
#pragma once

#include <string_view>

#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// The column is of categories. Unless `format` knows how its clocks are written, they show it.
/// Throws at one that is unreadable or in doubt.
Times parse_clocks(const Column& column, TimeFormat format, const Origin& origin,
                   std::string_view remedy);

}  // namespace ordkit::lab

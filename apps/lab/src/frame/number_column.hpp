// Reads a column of texts as numbers. Their unit and their decimal mark are settled on all of them.
#pragma once

#include <string_view>

#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// Throws at the first cell that is no number, has another unit, or could be read in two ways.
/// `remedy` ends the message if the column may not hold numbers at all. `trained` is how a model's
/// training rows wrote the column, or null.
Numbers parse_numbers(const Column& column, const Origin& origin, const ReadOptions& options,
                      std::string_view remedy, const NumberFormat* trained);

[[noreturn]] void refuse_infinite(const Column& column, std::size_t row, const Origin& origin);

}  // namespace ordkit::lab

// Splits text into records and cells: plain lines directly, and all others with libcsv.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "sources/delimited/text_file.hpp"
#include "sources/grid/record.hpp"

namespace ordkit::lab {

/// Calls `take` for each record that is not blank, until it returns false. Gives the text of a last
/// record whose quote is still open, which the next chunk may close.
std::optional<Chunk> parse_records(const Chunk& chunk, char delimiter, std::string_view source,
                                   const std::function<bool(const Record&)>& take);

[[noreturn]] void refuse_open_quote(std::string_view source, const Chunk& record);

}  // namespace ordkit::lab

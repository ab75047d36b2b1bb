// Splits text into records and cells, with libcsv.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "sources/delimited/text_file.hpp"

namespace ordkit::lab {

struct Record {
  std::size_t line = 0;
  std::size_t blank_before = 0;  ///< The line of a blank record just above this one, or 0.
  std::span<const std::string_view> cells{};  ///< Trimmed, and valid only during the call.
};

/// Calls `take` for each record that is not blank, until it returns false. Gives the text of a last
/// record whose quote is still open, which the next chunk may close.
std::optional<Chunk> parse_records(const Chunk& chunk, char delimiter, std::string_view source,
                                   const std::function<bool(const Record&)>& take);

[[noreturn]] void refuse_open_quote(std::string_view source, const Chunk& record);

}  // namespace ordkit::lab

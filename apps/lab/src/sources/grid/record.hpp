// One row of cells as text, from a text file or a sheet.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace ordkit::lab {

struct Record {
  std::size_t line = 0;
  std::size_t blank_before = 0;  ///< The line of a blank record just above this one, or 0.
  std::span<const std::string_view> cells{};  ///< Trimmed, and valid only during the call.
};

}  // namespace ordkit::lab

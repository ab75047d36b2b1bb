// A workbook stores dates and percentages as plain numbers. Only a cell's format says what they
// are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ordkit::lab {

struct CellFormat {
  enum class Kind : std::uint8_t { number, percentage, date, clock, padded };

  /// From a code such as "dd/mm/yyyy" or "0.0%".
  static CellFormat of_code(std::string_view code);
  /// One of those that ECMA-376 numbers, and a file need not list.
  static CellFormat built_in(std::size_t id);

  /// As a text file would best hold it, to all its digits. `day_0` counts days since 1970.
  [[nodiscard]] std::string text_of(double value, double day_0) const;

  Kind kind = Kind::number;
  std::size_t digits = 0;  ///< Of a padded number, such as a postcode.
};

}  // namespace ordkit::lab

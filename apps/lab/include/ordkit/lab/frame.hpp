// Columns of numbers, categories or times, from a file or from memory.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ordkit/lab/column.hpp"

namespace ordkit::lab {

/// Where rows came from.
struct Origin {
  std::string source = "the data";
  std::string_view unit = "row";     ///< What the source counts: "row", or "line".
  std::vector<std::size_t> lines{};  ///< Where each row starts. Empty for 1, 2, 3 and so on.
  char usual_decimal_mark = '.';     ///< What such a source would most likely use.
  bool shows_decimal_mark = false;   ///< Some number there proves that it does.

  [[nodiscard]] std::size_t line(std::size_t row) const {
    return lines.empty() ? row + 1 : lines[row];
  }
  /// Such as "train.csv, line 12, column 'hp'".
  [[nodiscard]] std::string place(std::size_t row, const Column& column) const;
  /// That place, and then the cell in quotes.
  [[nodiscard]] std::string cell(std::size_t row, const Column& column) const;
};

struct Frame {
  /// A number, a text, or nothing for a missing value.
  using Value = std::variant<std::monostate, double, std::string>;

  /// Each row has a value for each name. A column that holds any text is of categories, until
  /// `make_table` or a model finds that it spells numbers or times.
  static Frame from_rows(const std::vector<std::string>& names,
                         const std::vector<std::vector<Value>>& rows);

  std::vector<Column> columns{};  ///< All of one length.
  Origin origin{};

  [[nodiscard]] std::size_t rows() const {
    return columns.empty() ? origin.lines.size() : columns.front().size();
  }
  [[nodiscard]] std::vector<std::string> names() const;
  /// Throws unless the columns are of one length, not too many, and have a name for each code.
  void check() const;

  [[nodiscard]] Frame select(std::span<const std::size_t> kept) const;
  /// As `select`, for increasing rows, without a second copy of the whole frame.
  void keep(std::span<const std::size_t> kept);
  /// Removes that many columns from the end, and gives them.
  std::vector<Column> take_last(std::size_t count);
};

/// 0, 1, ..., count - 1.
std::vector<std::size_t> all_rows(std::size_t count);

}  // namespace ordkit::lab

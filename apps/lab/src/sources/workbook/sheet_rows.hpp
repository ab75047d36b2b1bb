// The rows of one sheet, with each cell as text.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "sources/workbook/merged_cells.hpp"

namespace ordkit::lab {

struct SheetRow {
  std::size_t number = 0;
  std::vector<std::string> cells{};           ///< Up to the last that is not empty.
  std::vector<std::size_t> never_computed{};  ///< The columns of formulas without a stored value.
};

class SheetRows {
public:
  /// Numbers are written with that decimal mark.
  SheetRows(Workbook& workbook, const Workbook::Sheet& sheet, char decimal_mark,
            MergedCells merged = {});

  /// The row that many after the next, or null past the last. Empty rows do not count.
  const SheetRow* peek(std::size_t ahead = 0);
  void pop() { waiting_.pop_front(); }

private:
  void start(const XmlElement& element);
  void end(std::string_view element);
  void end_cell();

  Workbook& workbook_;
  char decimal_mark_;
  MergedCells merged_;
  std::deque<SheetRow> waiting_;
  SheetRow row_;
  CellText text_;
  std::string type_;
  std::size_t style_ = 0;
  std::size_t column_ = 0;  ///< Of the current cell, from 1.
  bool has_formula_ = false;
  XmlPart xml_;
};

}  // namespace ordkit::lab

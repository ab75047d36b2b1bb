#include "sources/workbook/merged_cells.hpp"

#include <algorithm>

namespace ordkit::lab {

MergedCells::MergedCells(Workbook& workbook, const Workbook::Sheet& sheet, const Context& context) {
  const auto take = [&](const XmlElement& element) {
    const std::string_view range = element["ref"];
    const CellPlace first = CellPlace::of(range.substr(0, range.find(':')));
    const CellPlace last = CellPlace::of(range.substr(range.find(':') + 1));
    if (element.name != "mergeCell" || first.column == 0 || last.row <= first.row) return;
    workbook.package().count_unpacked(2 * sizeof(Run));
    by_first_row_.emplace(first.row, Run{first.column - 1, last.row});
  };
  // Searching the bytes is many times quicker than parsing them, and few tables have any.
  if (XmlPart(workbook.package(), sheet.part, {}).mentions("mergeCell ")) {
    workbook.read(sheet.part, {.start = take}, context);
  }
}

std::size_t MergedCells::fill(std::size_t row, std::vector<std::string>& cells) {
  std::size_t added = 0;
  std::erase_if(open_, [&](const Run& run) { return run.last_row < row; });
  for (const Run& run : open_) {
    added += run.text.size() + (std::max(cells.size(), run.column) - cells.size()) * sizeof(double);
    cells.resize(std::max(cells.size(), run.column + 1));
    cells[run.column] = run.text;
  }
  for (auto [start, end] = by_first_row_.equal_range(row); start != end; ++start) {
    const Run& run = start->second;
    if (run.column < cells.size() && !cells[run.column].empty()) {
      open_.push_back({run.column, run.last_row, cells[run.column]});
    }
  }
  return added;
}

}  // namespace ordkit::lab

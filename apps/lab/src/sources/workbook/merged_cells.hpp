// A cell that is merged over several rows holds its value only in the first, and means it for all.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "sources/workbook/workbook.hpp"

namespace ordkit::lab {

class MergedCells {
public:
  MergedCells() = default;
  /// A sheet lists them after its rows, so this unpacks it once more.
  MergedCells(Workbook& workbook, const Workbook::Sheet& sheet, const Context& context);

  /// Takes the rows in order. Gives the bytes that it has added.
  std::size_t fill(std::size_t row, std::vector<std::string>& cells);

private:
  struct Run {
    std::size_t column = 0;
    std::size_t last_row = 0;
    std::string text{};
  };

  std::multimap<std::size_t, Run> by_first_row_;
  std::vector<Run> open_;
};

}  // namespace ordkit::lab

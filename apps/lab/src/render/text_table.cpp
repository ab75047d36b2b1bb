#include "render/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ordkit/lab/output.hpp"

namespace ordkit::lab {

void TextTable::add(std::vector<std::string> cells) {
  cells.resize(std::min(cells.size(), alignment_.size()));
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string TextTable::text(std::string_view indent) const {
  const auto runs_on = [&](const std::vector<std::string>& row, std::size_t j) {
    return j + 1 == row.size() && row.size() < alignment_.size();
  };
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t j = 0; j < row.size() && !runs_on(row, j); ++j) {
      widths[j] = std::max(widths[j], display_width(row[j]));
    }
  }
  std::string out;
  for (const auto& row : rows_) {
    std::string line(indent);
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(runs_on(row, j) ? 0 : widths[j] - display_width(row[j]), ' ');
      line += (alignment_[j] == 'r' ? padding + row[j] : row[j] + padding) + "  ";
    }
    out += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return out;
}

std::string duration_text(double seconds) {
  if (seconds < 0.001) return "<1 ms";
  return seconds < 1 ? fmt::format("{:.0f} ms", 1000 * seconds) : fmt::format("{:.1f} s", seconds);
}

}  // namespace ordkit::lab

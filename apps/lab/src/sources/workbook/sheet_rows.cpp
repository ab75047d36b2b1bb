#include "sources/workbook/sheet_rows.hpp"

#include <algorithm>
#include <cmath>

#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t last_sheet_column = 16'384;

}  // namespace

SheetRows::SheetRows(Workbook& workbook, const Workbook::Sheet& sheet, char decimal_mark,
                     MergedCells merged)
    : workbook_(workbook),
      decimal_mark_(decimal_mark),
      merged_(std::move(merged)),
      xml_(workbook.package(), sheet.part,
           {[this](const XmlElement& element) { start(element); },
            [this](std::string_view element) { end(element); },
            [this](std::string_view piece) { text_.add(piece, workbook_.package().name()); }}) {}

const SheetRow* SheetRows::peek(std::size_t ahead) {
  while (waiting_.size() <= ahead && xml_.advance()) continue;
  return ahead < waiting_.size() ? &waiting_[ahead] : nullptr;
}

void SheetRows::start(const XmlElement& element) {
  if (element.name == "c") {
    const std::size_t named = CellPlace::of(element["r"]).column;
    column_ = named > 0 ? named : column_ + 1;
    type_ = element["t"];
    style_ = parse_index(element["s"]).value_or(0);
    has_formula_ = false;
  } else if (element.name == "row") {
    const std::size_t number = parse_index(element["r"]).value_or(row_.number + 1);
    if (number <= row_.number) {
      refuse_damaged(workbook_.package().name(), "its rows are out of order");
    }
    row_.number = number;
    column_ = 0;
  } else {
    has_formula_ = has_formula_ || element.name == "f";
    text_.start(element.name);
  }
}

void SheetRows::end(std::string_view element) {
  text_.end(element);
  if (element == "c") end_cell();
  if (element != "row" || row_.cells.empty()) return;
  workbook_.package().count_unpacked(merged_.fill(row_.number, row_.cells));
  const std::size_t width = row_.cells.size();
  waiting_.push_back(std::exchange(row_, {.number = row_.number}));
  row_.cells.reserve(width);
}

void SheetRows::end_cell() {
  std::string text = text_.take();
  const bool is_numeric = type_.empty() || type_ == "n";
  if (text.empty() && !(has_formula_ && is_numeric)) return;
  if (column_ == 0 || column_ > last_sheet_column) {
    refuse_damaged(workbook_.package().name(), "a cell lies outside its sheet");
  }

  if (text.empty() || (has_formula_ && text == "0" && workbook_.awaits_calculation())) {
    row_.never_computed.push_back(column_ - 1);
  } else if (type_ == "s") {
    text = workbook_.shared_text(text);
  } else if (type_ == "b") {
    text = text == "0" || text == "false" ? "FALSE" : "TRUE";
  } else if (const double value = is_numeric ? parse_plain_number(text) : std::nan("");
             !std::isnan(value)) {
    text = workbook_.number_text(value, style_);
    std::ranges::replace(text, '.', decimal_mark_);
  }
  const std::size_t width = std::max(row_.cells.size(), column_);
  workbook_.package().count_unpacked(text.size() + (width - row_.cells.size()) * sizeof(double));
  row_.cells.resize(width);
  row_.cells[column_ - 1] = std::move(text);
}

}  // namespace ordkit::lab

#include "sources/delimited/column_builder.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "frame/features.hpp"

namespace ordkit::lab {
namespace {

constexpr std::uint64_t text_tag = 0x7ffc'0000'0000'0000;

double box(Code code) { return std::bit_cast<double>(text_tag | static_cast<std::uint32_t>(code)); }
bool is_boxed(double cell) { return (std::bit_cast<std::uint64_t>(cell) & text_tag) == text_tag; }
std::size_t unbox(double cell) { return std::bit_cast<std::uint64_t>(cell) & ~text_tag; }

}  // namespace

double ColumnBuilder::read(std::string_view cell, std::size_t line) {
  if (cell.empty()) return missing_value;
  const auto number = prefer_ == Prefer::text ? std::nullopt : parse_number(cell, decimal_);
  const bool may_be_code = number && prefer_ == Prefer::either && is_digits(cell) &&
                           (has_leading_zero(cell) || number->value >= exact_below);
  if (!number || may_be_code) return box(texts_.code_of(cell));
  has_plain_numbers_ = decimal_ != DecimalMark::comma && number->mark != ',';
  if (number->mark != '\0' && std::ranges::count(missing_->numbers(), number->value) == 0) {
    marks_.see(number->mark, cell, line, *name_);
  }
  return number->value;
}

void ColumnBuilder::append(const ColumnBuilder& later) {
  marks_.merge(later.marks_);
  const std::size_t first = cells_.size();
  cells_.insert(cells_.end(), later.cells_.begin(), later.cells_.end());
  if (later.texts_.size() == 0) return;
  std::vector<double> recoded;
  for (const std::string& text : later.texts_.texts()) recoded.push_back(box(texts_.code_of(text)));
  for (double& cell : std::span(cells_).subspan(first)) {
    if (is_boxed(cell)) cell = recoded[unbox(cell)];
  }
}

Categories ColumnBuilder::to_categories(char usual_mark) && {
  std::vector<Code> codes(cells_.size(), missing_code);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (is_boxed(cells_[i])) {
      codes[i] = static_cast<Code>(unbox(cells_[i]));
    } else if (!std::isnan(cells_[i])) {
      std::string text = to_text(cells_[i]);
      std::ranges::replace(text, '.', usual_mark);
      codes[i] = texts_.code_of(text);
    }
  }
  return {std::move(codes), Dictionary(std::move(texts_).release())};
}

Column ColumnBuilder::finish(char usual_mark, DecimalMarks& marks) && {
  // Digits with a leading zero stay text, as they may be codes.
  const auto is_number_or_missing = [&](const std::string& text) {
    return missing_->has(text) || (is_digits(text) && !has_leading_zero(text) && is_number(text));
  };
  if (prefer_ == Prefer::text || !std::ranges::all_of(texts_.texts(), is_number_or_missing)) {
    // A few stray texts may yet go, with their rows, and leave a column of numbers.
    if (2 * std::ranges::count_if(cells_, is_boxed) < std::ssize(cells_)) marks.merge(marks_);
    return {*name_, std::move(*this).to_categories(usual_mark)};
  }

  marks.merge(marks_);
  if (texts_.size() > 0) {
    std::vector<double> values;
    for (const std::string& text : texts_.texts()) {
      values.push_back(missing_->has(text) ? missing_value : parse_plain_number(text));
    }
    for (double& cell : cells_) cell = is_boxed(cell) ? values[unbox(cell)] : cell;
  }
  return {*name_, Numbers{std::move(cells_)}};
}

}  // namespace ordkit::lab

#include "sources/grid/column_builder.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace ordkit::lab {
namespace {

constexpr std::uint64_t text_tag = 0x7ffc'0000'0000'0000;

double box(Code code) { return std::bit_cast<double>(text_tag | static_cast<std::uint32_t>(code)); }
bool is_boxed(double cell) { return (std::bit_cast<std::uint64_t>(cell) & text_tag) == text_tag; }
std::size_t unbox(double cell) { return std::bit_cast<std::uint64_t>(cell) & ~text_tag; }

}  // namespace

double ColumnBuilder::read(std::string_view cell, std::size_t line) {
  if (cell.empty()) return missing_value;
  if (const auto known = texts_.size() > 0 ? texts_.find(cell) : std::nullopt) return box(*known);
  const auto number = prefer_ == Prefer::text ? std::nullopt : parse_number(cell, rules_.decimal);
  const bool may_be_code = number && prefer_ == Prefer::either && is_digits(cell) &&
                           (has_leading_zero(cell) || number->value >= exact_below);
  if (!number || may_be_code) return box(texts_.code_of(cell));
  has_numbers_ = true;
  has_plain_numbers_ = rules_.decimal != DecimalMark::comma && number->mark != ',';
  if (number->mark == '\0' || rules_.missing->has(number->value)) return number->value;

  // Until the column shows what a mark is, keep as text what its value could not spell again.
  const bool is_usual = is_taken_for_decimal(number->mark);
  const bool is_doubtful =
      rules_.decimal == DecimalMark::detect && !marks_.is_certain(number->mark) &&
      (could_be_grouped(cell) || (!is_usual && prefer_ == Prefer::either && could_be_list(cell)));
  if (is_usual || !is_doubtful) marks_.see(number->mark, cell, line, *name_);
  return is_doubtful && (!is_usual || cell.ends_with('0')) ? box(texts_.code_of(cell))
                                                           : number->value;
}

void ColumnBuilder::append(const ColumnBuilder& later) {
  marks_.merge(later.marks_);
  has_numbers_ = has_numbers_ || later.has_numbers_;
  const std::size_t first = cells_.size();
  cells_.insert(cells_.end(), later.cells_.begin(), later.cells_.end());
  if (later.texts_.size() == 0) return;
  std::vector<double> recoded;
  for (const std::string& text : later.texts_.texts()) recoded.push_back(box(texts_.code_of(text)));
  for (double& cell : std::span(cells_).subspan(first)) {
    if (is_boxed(cell)) cell = recoded[unbox(cell)];
  }
}

Categories ColumnBuilder::to_categories() && {
  const char mark = marks_.likeliest(rules_.usual_mark);
  std::vector<Code> codes(cells_.size(), missing_code);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (is_boxed(cells_[i])) {
      codes[i] = static_cast<Code>(unbox(cells_[i]));
    } else if (!std::isnan(cells_[i])) {
      std::string text = to_text(cells_[i]);
      std::ranges::replace(text, '.', mark);
      codes[i] = texts_.code_of(text);
    }
  }
  return {std::move(codes), Dictionary(std::move(texts_).release())};
}

/// Digits with a leading zero stay text, as they may be codes.
std::optional<double> ColumnBuilder::settle(const std::string& text) const {
  if (has_numbers_ ? rules_.missing->has_among_numbers(text) : rules_.missing->has(text)) {
    return missing_value;
  }
  const auto number = parse_number(text, rules_.decimal);
  if (!number) return std::nullopt;
  const bool is_settled =
      number->mark == '\0' ? !has_leading_zero(text)
                           : is_taken_for_decimal(number->mark) || marks_.is_certain(number->mark);
  return is_settled ? std::optional(number->value) : std::nullopt;
}

Column ColumnBuilder::finish(DecimalMarks& marks) && {
  std::vector<double> values;
  for (const std::string& text : texts_.texts()) {
    const std::optional<double> value = prefer_ == Prefer::text ? std::nullopt : settle(text);
    if (!value) break;
    values.push_back(*value);
  }
  if (prefer_ == Prefer::text || values.size() < texts_.size()) {
    // A few stray texts may yet go, with their rows, and leave a column of numbers.
    if (2 * std::ranges::count_if(cells_, is_boxed) < std::ssize(cells_)) marks.merge(marks_);
    return {*name_, std::move(*this).to_categories()};
  }

  marks.merge(marks_);
  if (!values.empty()) {
    for (double& cell : cells_) cell = is_boxed(cell) ? values[unbox(cell)] : cell;
  }
  return {*name_, Numbers{std::move(cells_)}};
}

}  // namespace ordkit::lab

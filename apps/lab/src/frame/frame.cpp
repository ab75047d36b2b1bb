#include "ordkit/lab/frame.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "text/cells.hpp"
#include "text/interner.hpp"

namespace ordkit::lab {
namespace {

using ValueRows = std::vector<std::vector<Frame::Value>>;

double number_in(const Frame::Value& value) {
  const auto* number = std::get_if<double>(&value);
  return number != nullptr ? *number : missing_value;
}

decltype(Column::cells) cells_of(const ValueRows& rows, std::size_t column) {
  const auto is_text = [&](const auto& row) {
    return std::holds_alternative<std::string>(row[column]);
  };
  if (std::ranges::none_of(rows, is_text)) {
    Numbers numbers;
    for (const auto& row : rows) numbers.values.push_back(number_in(row[column]));
    return numbers;
  }
  Interner names;
  std::vector<Code> codes;
  for (const auto& row : rows) {
    if (is_text(row)) {
      codes.push_back(names.code_of(std::get<std::string>(row[column])));
    } else {
      const double number = number_in(row[column]);
      codes.push_back(std::isnan(number) ? missing_code : names.code_of(to_text(number)));
    }
  }
  return Categories{std::move(codes), Dictionary(std::move(names).release())};
}

Origin origin_of(const Origin& whole, std::span<const std::size_t> rows) {
  Origin part{.source = whole.source,
              .unit = whole.unit,
              .usual_decimal_mark = whole.usual_decimal_mark,
              .shows_decimal_mark = whole.shows_decimal_mark};
  part.lines.reserve(rows.size());
  for (const std::size_t row : rows) part.lines.push_back(whole.line(row));
  return part;
}

}  // namespace

std::string Origin::place(std::size_t row, const Column& column) const {
  return lab::place(source, line(row), column.name, unit);
}

std::string Origin::cell(std::size_t row, const Column& column) const {
  return concat(place(row, column), ": ", quote(column.text(row)));
}

Frame Frame::from_rows(const std::vector<std::string>& names, const ValueRows& rows) {
  for (const auto& row : rows) {
    if (row.size() != names.size()) {
      throw Error("a row has ", row.size(), " values for ", names.size(), " columns");
    }
  }
  Frame frame;
  for (std::size_t j = 0; j < names.size(); ++j) {
    frame.columns.push_back({names[j], cells_of(rows, j)});
  }
  return frame;
}

std::vector<std::string> Frame::names() const {
  std::vector<std::string> found(columns.size());
  std::ranges::transform(columns, found.begin(), &Column::name);
  return found;
}

void Frame::check() const {
  if (columns.size() > max_columns) {
    throw Error("a table may have at most ", max_columns, " columns");
  }
  for (const Column& column : columns) {
    if (column.size() != rows()) throw Error("the columns of ", origin.source, " differ in length");
    const Categories* categories = column.categories();
    if (categories != nullptr && !categories->codes.empty() &&
        std::ranges::max(categories->codes) >= std::ssize(categories->names)) {
      throw Error(quote(column.name), " has a code without a name");
    }
  }
}

Frame Frame::select(std::span<const std::size_t> kept) const {
  Frame selected{.origin = origin_of(origin, kept)};
  for (const Column& column : columns) selected.columns.push_back(column.select(kept));
  return selected;
}

void Frame::keep(std::span<const std::size_t> kept) {
  if (kept.size() == rows()) return;
  for (Column& column : columns) column = column.select(kept);
  origin = origin_of(origin, kept);
}

std::vector<Column> Frame::take_last(std::size_t count) {
  // With no column to count, the lines tell how many rows there are.
  if (count == columns.size()) origin = origin_of(origin, all_rows(rows()));
  const auto first = columns.end() - static_cast<std::ptrdiff_t>(count);
  std::vector<Column> taken(std::make_move_iterator(first), std::make_move_iterator(columns.end()));
  columns.erase(first, columns.end());
  return taken;
}

std::vector<std::size_t> all_rows(std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), std::size_t{0});
  return rows;
}

}  // namespace ordkit::lab

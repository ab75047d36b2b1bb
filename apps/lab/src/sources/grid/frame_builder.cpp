#include "sources/grid/frame_builder.hpp"

#include <algorithm>
#include <utility>

namespace ordkit::lab {

FrameBuilder::FrameBuilder(std::span<const Request> requests, const std::vector<std::string>& names,
                           const CellRules& rules)
    : requests_(requests), rules_(rules) {
  columns_.reserve(requests.size());
  for (const auto& [column, prefer] : requests) {
    columns_.emplace_back(names[column], prefer, rules);
  }
}

void FrameBuilder::reserve(std::size_t rows) {
  for (ColumnBuilder& column : columns_) column.reserve(rows);
}

void FrameBuilder::add(const Record& record) {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    columns_[j].add(record.cells[requests_[j].column], record.line);
  }
  lines_.push_back(record.line);
}

void FrameBuilder::append(FrameBuilder later) {
  waiting_.push_back(std::move(later.columns_));
  lines_.insert(lines_.end(), later.lines_.begin(), later.lines_.end());
}

void FrameBuilder::gather(double growth) {
  // The start of a file may mislead, so this reserves at most 64 times the rows so far. A longer
  // file gets a 16th of the estimate, so that the last move copies only that share of its rows.
  while (growth > 64) growth /= 16;
  if (!columns_.empty() && rows() > columns_.front().capacity()) {
    reserve(static_cast<std::size_t>(static_cast<double>(rows()) * std::max(growth, 1.0)));
  }
  for (const std::vector<ColumnBuilder>& part : waiting_) {
    for (std::size_t j = 0; j < columns_.size(); ++j) columns_[j].append(part[j]);
  }
  waiting_.clear();
}

Frame FrameBuilder::finish(Origin origin, DecimalMarks& marks) && {
  gather(1);
  origin.lines = std::move(lines_);
  Frame frame{.origin = std::move(origin)};
  for (ColumnBuilder& column : columns_) {
    frame.columns.push_back(ColumnBuilder(std::move(column)).finish(marks));
  }
  if (rules_.decimal == DecimalMark::detect) {
    marks.check(frame.origin.source, rules_.usual_mark, frame.origin.unit);
  }
  frame.origin.usual_decimal_mark = marks.likeliest(rules_.usual_mark);
  frame.origin.shows_decimal_mark =
      !rules_.stores_numbers && marks.is_certain(frame.origin.usual_decimal_mark);
  return frame;
}

}  // namespace ordkit::lab

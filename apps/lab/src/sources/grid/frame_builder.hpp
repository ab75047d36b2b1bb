// Turns records into a frame.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "sources/grid/column_builder.hpp"
#include "sources/grid/record.hpp"

namespace ordkit::lab {

class FrameBuilder {
public:
  /// The requests and the names must outlive the builder. `names` are those of the file's columns.
  FrameBuilder(std::span<const Request> requests, const std::vector<std::string>& names,
               const CellRules& rules);

  [[nodiscard]] std::size_t rows() const { return lines_.size(); }

  void reserve(std::size_t rows);
  void add(const Record& record);

  /// Takes the rows that follow these in the file. Copying their cells waits for `gather`.
  void append(FrameBuilder later);
  /// Copies the cells that wait. `growth` is how many times as many rows are expected in the end.
  void gather(double growth);

  /// `marks` holds what earlier parts of the file have shown, and learns what this part shows.
  /// Throws if they disagree.
  Frame finish(Origin origin, DecimalMarks& marks) &&;

private:
  std::span<const Request> requests_;
  CellRules rules_;
  std::vector<ColumnBuilder> columns_;
  std::vector<std::vector<ColumnBuilder>> waiting_;
  std::vector<std::size_t> lines_;
};

}  // namespace ordkit::lab

// Collects the cells of one column. Whether it is numbers is settled at the end, on all of them, so
// builders can work on parts of a file side by side and then be joined.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "frame/pages.hpp"
#include "sources/source.hpp"
#include "text/cells.hpp"
#include "text/decimal_marks.hpp"
#include "text/interner.hpp"
#include "text/missing_markers.hpp"

namespace ordkit::lab {

struct CellRules {
  DecimalMark decimal;
  char usual_mark;
  const MissingMarkers* missing;  ///< It must outlive the builders.
  /// As a sheet does. Their marks say nothing of the numbers that people typed as text.
  bool stores_numbers = false;
};

class ColumnBuilder {
public:
  /// `name` must outlive the builder.
  ColumnBuilder(const std::string& name, Prefer prefer, const CellRules& rules)
      : name_(&name), prefer_(prefer), rules_(rules) {}

  [[nodiscard]] std::size_t capacity() const { return cells_.capacity(); }
  void reserve(std::size_t rows) { reserve_cells(cells_, rows); }

  void add(std::string_view cell, std::size_t line) {
    // Nearly every cell of a large file is one more plain number, with nothing to note about it.
    if (has_plain_numbers_ &&
        (marks_.is_certain('.') || cell.find('.') == std::string_view::npos) &&
        !has_leading_zero(cell)) {
      if (const double value = parse_plain_number(cell); std::abs(value) < exact_below) {
        cells_.push_back(value);
        return;
      }
    }
    cells_.push_back(read(cell, line));
  }

  /// Takes the cells that follow these in the file.
  void append(const ColumnBuilder& later);

  /// `marks` learns what the column's numbers show.
  Column finish(DecimalMarks& marks) &&;

private:
  [[nodiscard]] bool is_taken_for_decimal(char mark) const {
    return mark == rules_.usual_mark &&
           (prefer_ != Prefer::grouped_numbers || rules_.stores_numbers);
  }
  double read(std::string_view cell, std::size_t line);
  [[nodiscard]] std::optional<double> settle(const std::string& text) const;
  [[nodiscard]] Categories to_categories() &&;

  const std::string* name_;
  Prefer prefer_;
  CellRules rules_;
  std::vector<double> cells_;  ///< Until `finish`, a text is a NaN that carries its code.
  Interner texts_;
  DecimalMarks marks_;
  bool has_numbers_ = false;
  bool has_plain_numbers_ = false;
};

}  // namespace ordkit::lab

// Holds new cells against their columns' training values, and counts those that stand out.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/summary.hpp"
#include "ordkit/sdk/moments.hpp"

namespace ordkit::lab {

/// Such as -9, -999 or 9999, well clear of the other values.
bool is_missing_code(double value, Bounds others);

/// What training leads one to expect of a column. By default, any value will do.
struct Expectation {
  static Expectation of(const ColumnType& type, const ColumnSummary& summary);

  [[nodiscard]] bool is_far(double value) const {
    if (!(value < seen.low || value > seen.high)) return false;
    return value < near.low || value > near.high || is_missing_code(value, seen);
  }

  Bounds seen{};
  Bounds near{};       ///< Beyond it, even one value is suspect.
  Bounds same_unit{};  ///< Few rows were beyond it on either side.
  double tiny = 0;     ///< Few were this near 0, in a column that lies about it.
};

class Watch {
public:
  struct Counts {
    std::size_t missing = 0;
    std::size_t below = 0, above = 0;  ///< As if in a larger or a smaller unit.
  };

  /// A column that is not used, or has no summary, may hold anything.
  Watch(const Schema& schema, std::span<const ColumnSummary> summaries);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  // Each is false only if no cell `is_far`. Different columns can be added at once.
  bool add_row(std::span<const double> cells);
  bool add_column(std::size_t column, std::span<const double> cells);
  void add_missing(std::size_t column, std::size_t cells) { totals_[column].missing += cells; }
  void clear();

  [[nodiscard]] const Expectation& expected(std::size_t column) const { return expected_[column]; }
  [[nodiscard]] Counts counts(std::size_t column) const;

private:
  class Lanes;

  std::vector<Expectation> expected_;
  std::vector<Counts> totals_;
  std::vector<Lanes> across_;  ///< The latest rows, not yet in the totals. A lane is a column.
  std::size_t rows_ = 0;
};

}  // namespace ordkit::lab

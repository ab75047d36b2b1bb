// Stata, SPSS and SAS store a time as a count from an epoch. Only its display format says so.
#pragma once

#include <optional>
#include <string_view>

#include "ordkit/lab/column.hpp"
#include "sources/formats.hpp"

namespace ordkit::lab {

struct TimeScale {
  /// Nothing for a plain number.
  static std::optional<TimeScale> of(std::string_view display_format, Format file);

  /// Since 1970, or elapsed.
  [[nodiscard]] double days(double count) const;

  TimeKind kind = TimeKind::date;
  double day_0 = 0;
  double per_day = 1;
  int per_year = 0;  ///< If not 0, it counts weeks, months, quarters or halves from 1960.
};

}  // namespace ordkit::lab

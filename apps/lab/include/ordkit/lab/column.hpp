// A named column, whose cells are all of one kind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ordkit/abi.h"
#include "ordkit/lab/dictionary.hpp"
#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

enum class ColumnKind : std::uint8_t {
  number = ORDKIT_NUMBER,
  category = ORDKIT_CATEGORY,
  time = ORDKIT_TIME,
};

/// What it takes to read more numbers of a column alike.
struct NumberFormat {
  std::string unit{};
  /// Set only if the other mark grouped thousands.
  DecimalMark decimal_mark = DecimalMark::detect;
};

inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

struct Numbers {
  std::vector<double> values{};  ///< NaN is missing.
  NumberFormat format{};
};

using Code = std::int32_t;
inline constexpr Code missing_code = -1;
/// In rows that were matched to a model's categories, one that it lacks.
inline constexpr Code unseen_code = -2;

/// The number that a Stata or SPSS file stores for each label.
using ValueLabels = std::map<std::string, double, std::less<>>;

struct Categories {
  std::vector<Code> codes{};
  Dictionary names{};
  bool has_declared_order = false;  ///< The source gave the names an order, which a table keeps.
  ValueLabels value_labels{};

  /// The rows of each category.
  [[nodiscard]] std::vector<std::size_t> counts() const;
  [[nodiscard]] std::size_t first_row_of(std::size_t category) const;

  /// Names each labelled category by its stored number.
  void use_stored_numbers();
  /// Does that if more of the file's numbers than of its labels are among the known names.
  void name_as_in(const Dictionary& known);

  /// Gives each cell the code that `replacements` has for its present one.
  void recode(std::span<const Code> replacements, Dictionary new_names);
  /// Drops the names that no row has. The others keep their order.
  void drop_unused_names();
};

enum class TimeKind : std::uint8_t { date, time_of_day, duration };

/// How a column writes the times that are only figures and colons.
enum class ClockForm : std::uint8_t {
  unknown,
  wall,                   ///< 08:30 or 08:30:15, all within a day.
  hours_minutes,          ///< 8:30, 36:15.
  hours_minutes_seconds,  ///< 1:02:03.
  minutes_seconds,        ///< 1:39.843, and with hours where it needs them.
};

/// What it takes to read more times of a column alike.
struct TimeFormat {
  TimeKind kind = TimeKind::date;
  DateOrder order = DateOrder::detect;
  ClockForm clock = ClockForm::unknown;
  /// False unless the column has been read from text before. A bare number then counts days.
  bool is_text = false;
};

struct Times {
  std::vector<double> days{};  ///< Since 1970, since midnight, or elapsed. NaN is missing.
  TimeFormat format{};
};

/// Such as 2024-12-31 or 14:30:00.
std::string time_text(double days, TimeKind kind);

struct Column {
  std::string name{};
  std::variant<Numbers, Categories, Times> cells{};

  [[nodiscard]] ColumnKind kind() const { return static_cast<ColumnKind>(cells.index()); }
  [[nodiscard]] std::size_t size() const;

  /// Null unless the column is of that kind.
  [[nodiscard]] const Categories* categories() const { return std::get_if<Categories>(&cells); }
  /// The numbers, or the days. Empty for categories.
  [[nodiscard]] std::span<const double> values() const;

  /// A cell as components take it: a number, a count of days or a code, and NaN if it is missing.
  [[nodiscard]] double feature(std::size_t row) const;
  /// Empty if the cell is missing.
  [[nodiscard]] std::string text(std::size_t row) const;

  /// Those rows, and only the categories that they have.
  [[nodiscard]] Column select(std::span<const std::size_t> rows) const;
};

}  // namespace ordkit::lab

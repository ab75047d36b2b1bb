// What a file cannot always say about itself.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ordkit::lab {

enum class DecimalMark : std::uint8_t { detect, point, comma };
enum class DateOrder : std::uint8_t { detect, day_first, month_first, year_first };

inline constexpr std::array every_date_order{DateOrder::day_first, DateOrder::month_first,
                                             DateOrder::year_first};

std::string_view name_of(DecimalMark mark);
std::string_view name_of(DateOrder order);

// Both throw `UsageError`.
DecimalMark parse_decimal_mark(std::string_view name);
DateOrder parse_date_order(std::string_view name);

struct ReadOptions {
  std::string encoding{};                     ///< Any name that iconv knows. Empty for UTF-8.
  DecimalMark decimal = DecimalMark::detect;  ///< If it is given, the other mark groups thousands.
  /// What stands for a missing value beside an empty cell. By default, NA and the like.
  std::optional<std::vector<std::string>> missing{};
  DateOrder dates = DateOrder::detect;
  /// Further markers, each for the column of that name alone.
  std::map<std::string, std::vector<std::string>> missing_by_column{};
  std::string sheet{};  ///< Of a workbook. Empty for the first that has the columns.
};

/// In memory, a missing value has a form of its own, so no text stands for one.
inline ReadOptions as_in_memory() { return {.missing = std::vector<std::string>()}; }

}  // namespace ordkit::lab

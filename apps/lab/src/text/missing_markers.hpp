// The texts that stand for a missing value, such as NA or -999.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/lab/read_options.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

class MissingMarkers {
public:
  /// Those of the whole table, and that column's own.
  MissingMarkers(const ReadOptions& options, std::string_view column)
      : texts_(options.missing.value_or(
            std::vector<std::string>{"NA", "N/A", "NaN", "NaT", "null", "#N/A", "<NA>", "."})),
        decimal_(options.decimal),
        are_default_(!options.missing) {
    for (const auto& [name, own] : options.missing_by_column) {
      if (fold_case(name) == fold_case(column)) texts_.insert(texts_.end(), own.begin(), own.end());
    }
    for (std::string& text : texts_) {
      text = compose(text);
      if (const auto number = parse_number(text, decimal_)) numbers_.push_back(number->value);
    }
  }

  /// In any letter case, and a number however it is written. An empty cell is always missing.
  [[nodiscard]] bool has(std::string_view cell) const {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    const auto is_cell = [&](const std::string& text) {
      return std::ranges::equal(cell, text, {}, lower, lower);
    };
    if (cell.empty() || std::ranges::any_of(texts_, is_cell)) return true;
    const auto number = numbers_.empty() ? std::nullopt : parse_number(cell, decimal_);
    return number && has(number->value);
  }
  [[nodiscard]] bool has(double number) const { return std::ranges::count(numbers_, number) > 0; }

  /// With Stata's and SAS's .a to .z, which among words could be the endings of files.
  [[nodiscard]] bool has_among_numbers(std::string_view cell) const {
    return has(cell) || (are_default_ && cell.size() == 2 && cell[0] == '.' &&
                         std::isalpha(static_cast<unsigned char>(cell[1])) != 0);
  }

  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

private:
  std::vector<std::string> texts_;
  std::vector<double> numbers_;
  DecimalMark decimal_;
  bool are_default_;
};

}  // namespace ordkit::lab

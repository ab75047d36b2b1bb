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
  explicit MissingMarkers(const ReadOptions& options)
      : texts_(options.missing.value_or(
            std::vector<std::string>{"NA", "N/A", "NaN", "NaT", "null", "#N/A", "<NA>"})),
        decimal_(options.decimal) {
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
    return number && std::ranges::count(numbers_, number->value) > 0;
  }

  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

private:
  std::vector<std::string> texts_;
  std::vector<double> numbers_;
  DecimalMark decimal_;
};

}  // namespace ordkit::lab

// The words that stand for a missing value.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/lab/read_options.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

class MissingWords {
public:
  explicit MissingWords(const ReadOptions& options)
      : words_(options.missing.value_or(
            std::vector<std::string>{"NA", "N/A", "NaN", "null", "#N/A", "<NA>"})) {
    for (std::string& word : words_) {
      word = compose(word);
      if (const auto number = parse_number(word, options.decimal)) {
        numbers_.push_back(number->value);
      }
    }
  }

  /// In any letter case. An empty cell is always missing.
  [[nodiscard]] bool has(std::string_view cell) const {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return cell.empty() || std::ranges::any_of(words_, [&](const std::string& word) {
             return std::ranges::equal(cell, word, {}, lower, lower);
           });
  }

  /// A code such as -999, however it is written.
  [[nodiscard]] bool has(double number) const { return std::ranges::count(numbers_, number) > 0; }
  [[nodiscard]] bool has_numbers() const { return !numbers_.empty(); }

private:
  std::vector<std::string> words_;
  std::vector<double> numbers_;
};

}  // namespace ordkit::lab

// Matches a word from one table to the labels or categories of another.
#pragma once

#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/text.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

class WordMatcher {
public:
  explicit WordMatcher(const std::vector<std::string>& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      exact_.emplace(compose(words[i]), i);
      const auto [entry, added] = loose_.emplace(loose_key(words[i]), i);
      if (!added) entry->second.reset();
    }
  }

  /// The word itself; else the only one that is the same number, or differs only in case.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view word) const {
    if (const auto found = exact_.find(compose(word)); found != exact_.end()) return found->second;
    const auto found = loose_.find(loose_key(word));
    return found == loose_.end() ? std::nullopt : found->second;
  }

private:
  static std::string loose_key(std::string_view word) {
    const auto number = parse_number(trim(word));
    // Longer codes than a double holds would match each other.
    return number && std::abs(number->value) < 1e15 ? to_text(number->value) : fold_case(word);
  }

  std::map<std::string, std::size_t> exact_;
  std::map<std::string, std::optional<std::size_t>> loose_;
};

}  // namespace ordkit::lab

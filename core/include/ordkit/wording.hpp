// Phrases for messages, which the host and plugins word alike.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/text.hpp"

namespace ordkit {

inline constexpr std::size_t longest_quote = 60;

inline bool same_letter(unsigned char a, unsigned char b) {
  return std::tolower(a) == std::tolower(b);
}

/// Edits between two names, where swapping two neighbouring letters is one edit.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  a = a.substr(0, longest_quote);
  b = b.substr(0, longest_quote);
  std::vector<std::vector<std::size_t>> d(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(d[0].begin(), d[0].end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    d[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      d[i][j] = std::min({d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d[a.size()][b.size()];
}

/// `text` in quotes, shortened if it is long.
inline std::string quote(std::string_view text) {
  if (text.size() <= longest_quote) return concat("'", text, "'");
  std::size_t end = longest_quote;
  // Never cut a UTF-8 character in two.
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return concat("'", text.substr(0, end), "...'");
}

/// "1 row", or "2 rows".
inline std::string plural(std::size_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

/// The first few of `items`, and how many more there are.
inline std::string list_some(const std::vector<std::string>& items, std::size_t most = 8) {
  const std::string first = join(std::span(items).first(std::min(items.size(), most)), ", ", quote);
  return items.size() <= most ? first : concat(first, " and ", items.size() - most, " more");
}

/// "unknown WHAT 'name'; did you mean 'nearest'?", or the valid names if none is near.
inline std::string unknown_name(std::string_view what, std::string_view name,
                                const std::vector<std::string>& valid) {
  const std::string unknown = concat("unknown ", what, " ", quote(name));
  if (valid.empty()) return unknown + "; there are none";
  const auto distance = [&](const std::string& other) { return edit_distance(name, other); };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(std::max(name.size(), nearest.size()) / 2, 1)) {
    return concat(unknown, "; did you mean ", quote(nearest), "?");
  }
  return concat(unknown, "; choose from ", list_some(valid, 40));
}

}  // namespace ordkit

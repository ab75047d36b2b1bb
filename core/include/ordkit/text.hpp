// The little text handling that plugins need, so that they depend on no formatting library.
#pragma once

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

namespace ordkit {

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::same_as<T, bool> && !std::same_as<T, char>;

/// The shortest text that reads back as `value`.
template <Number T>
std::string to_text(T value) {
  std::array<char, 48> digits{};
  char* const first = digits.data();
  char* const last = first + digits.size();
  if constexpr (std::floating_point<T>) {
    // Left alone, to_chars writes 100000 as 1e+05.
    if (std::abs(value) >= T{1} / 10000 && std::abs(value) < static_cast<T>(1e15)) {
      return {first, std::to_chars(first, last, value, std::chars_format::fixed).ptr};
    }
  }
  return {first, std::to_chars(first, last, value).ptr};
}

inline std::string_view to_text(std::string_view text) { return text; }

/// Whether it can be part of a column's name in a formula, without backticks.
inline bool is_name_character(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return code >= 0x80 || std::isalnum(code) != 0 || letter == '_' || letter == '.';
}

template <class T>
concept Printable = Number<T> || std::convertible_to<const T&, std::string_view>;

/// Joins strings and numbers: `concat("fold ", 3)`.
template <Printable... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (text.append(to_text(parts)), ...);
  return text;
}

/// Leaves room to spare, so that a small piece after a large one does not move it all again.
inline void append_bytes(std::string& text, const void* bytes, std::size_t count) {
  const std::size_t size = text.size() + count;
  if (size > text.capacity()) text.reserve(size + size / 2);
  text.append(static_cast<const char*>(bytes), count);
}

/// The items of a range, each put through `show`, with `separator` between them.
template <class Range, class Show>
std::string join(const Range& items, std::string_view separator, const Show& show) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(show(item));
    before = separator;
  }
  return text;
}

template <class Range>
std::string join(const Range& items, std::string_view separator = ", ") {
  return join(items, separator, [](const auto& item) { return to_text(item); });
}

}  // namespace ordkit

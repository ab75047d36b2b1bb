// The words and marks of a formula, and errors that point at one.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "ordkit/error.hpp"
#include "ordkit/wording.hpp"

namespace ordkit::linear {

inline std::optional<double> as_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return {};
  return number;
}

class FormulaReader {
public:
  struct Word {
    std::string text;
    std::size_t place = 0;
    bool is_quoted = false;

    [[nodiscard]] bool is(std::string_view bare) const { return !is_quoted && text == bare; }
  };

  FormulaReader(std::string_view parameter, std::string_view text)
      : parameter_(parameter), text_(text) {}

  /// Of the next word or mark.
  std::size_t place() {
    return at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
  }
  void go_to(std::size_t place) { at_ = place; }
  bool at_end() { return place() == text_.size(); }
  bool sees(char mark) { return !at_end() && text_[at_] == mark; }

  bool sees_word(std::string_view word) {
    const std::string_view rest = text_.substr(place());
    return rest.starts_with(word) && (rest == word || !is_name_character(rest[word.size()]));
  }

  /// Takes these marks, with any spaces between them, or nothing.
  bool accept(std::string_view marks) {
    const std::size_t start = at_;
    std::size_t taken = 0;
    for (; taken < marks.size() && sees(marks[taken]); ++taken) ++at_;
    if (taken < marks.size()) at_ = start;
    return taken == marks.size();
  }

  void expect(std::string_view marks) {
    if (!accept(marks)) fail(place(), "expected ", quote(marks));
  }

  /// Bare, or in backticks or quotes. `wanted` says what it is, for the message.
  Word word(std::string_view wanted) {
    const std::size_t start = place();
    if (sees('`') || sees('"') || sees('\'')) {
      const std::size_t close = text_.find(text_[start], start + 1);
      if (close == std::string_view::npos) fail(start, "this quote is never closed");
      at_ = close + 1;
      return {std::string(text_.substr(start + 1, close - start - 1)), start, true};
    }
    while (at_ < text_.size() && is_name_character(text_[at_])) ++at_;
    if (at_ == start) fail(start, "expected ", wanted);
    return {std::string(text_.substr(start, at_ - start)), start};
  }

  /// All up to the closing bracket, unless it is in quotes.
  Word value() {
    if (sees('`') || sees('"') || sees('\'')) return word("a value");
    const std::size_t start = place();
    at_ = std::min(text_.find(')', start), text_.size());
    const std::string_view bare = text_.substr(start, at_ - start);
    return {std::string(bare.substr(0, bare.find_last_not_of(' ') + 1)), start};
  }

  template <class... Parts>
  [[noreturn]] void fail(std::size_t place, const Parts&... why) const {
    const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
    const auto characters = std::ranges::count_if(text_.substr(0, place), starts_character);
    std::string rest(text_.substr(place));
    std::ranges::replace(rest, '\n', ' ');
    throw Error(
        parameter_, ", at ",
        rest.empty() ? "its end" : concat("character ", characters + 1, " (", quote(rest), ")"),
        ": ", why...);
  }

private:
  std::string_view parameter_;
  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace ordkit::linear

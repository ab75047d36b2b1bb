// What the text of one cell means.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

inline constexpr std::string_view byte_order_mark = "\ufeff";

/// A whole number of more digits may not fit a double.
inline constexpr double exact_below = 1e15;

/// Without surrounding spaces, no-break spaces included.
std::string_view trim(std::string_view text);

/// Whether `trim` would surely change nothing, which holds for most cells.
inline bool has_visible_ends(std::string_view text) {
  const auto is_visible = [](char letter) { return letter > ' ' && letter < '\x7f'; };
  return text.empty() || (is_visible(text.front()) && is_visible(text.back()));
}

bool is_ascii(std::string_view text);

/// Trimmed, with accents composed.
std::string compose(std::string_view text);
/// A key under which names match whatever their case.
std::string fold_case(std::string_view text);

/// A key under which texts match whatever their case and spacing. A code of one or two characters
/// keeps its case, which may be all that tells Aa from aa.
std::string spelling_key(std::string_view text);

/// A key under which texts match if a reader would take them for one: "North", "north."; 06042,
/// 6042; and so on.
std::string lookalike_key(std::string_view text);

inline bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Such as 007, but not 0 or 0.5.
inline bool has_leading_zero(std::string_view text) {
  // Without a branch on the first digit, which would often be mispredicted.
  return text.size() > 1 && static_cast<unsigned>(text[0] * 256 + text[1] - ('0' * 256 + '0')) < 10;
}

/// "3" for "3.0". Codes such as 007 and 1.10 stay as they are.
std::string_view without_zero_fraction(std::string_view cell);

struct Numeral {
  double value = 0;
  char mark = '\0';  ///< The '.' or ',' that was taken for the decimal mark, if there was one.
};

/// A finite number. With `DecimalMark::detect`, either mark is read as the decimal one.
std::optional<Numeral> parse_number(std::string_view cell,
                                    DecimalMark decimal = DecimalMark::detect);

inline bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

/// The quick way for a cell that is a finite number with a decimal point or none. Else NaN.
double parse_plain_number(std::string_view cell);

/// Such as 1,234 or 12.500, whose mark could be grouping thousands.
bool could_be_grouped(std::string_view number);

/// Such as 1,4 or 12,3, which could be two answers to one question.
bool could_be_list(std::string_view number);

/// "FILE, line N, column 'NAME'".
std::string place(std::string_view source, std::size_t line, std::string_view column,
                  std::string_view unit = "line");

}  // namespace ordkit::lab

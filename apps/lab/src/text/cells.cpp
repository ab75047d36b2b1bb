#include "text/cells.hpp"

#include <fast_float/fast_float.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>

#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {
namespace {

constexpr std::string_view digits = "0123456789";

/// Of the options, only folding the case changes printable ASCII.
std::string map_unicode(std::string_view text, unsigned options) {
  if (is_ascii(text)) {
    std::string mapped(text);
    const auto lower = [](char letter) {
      return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter;
    };
    if ((options & UTF8PROC_CASEFOLD) != 0) std::ranges::transform(mapped, mapped.begin(), lower);
    return mapped;
  }
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                   &mapped, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, std::free);
  if (size < 0) throw Error(quote(text), " is not UTF-8 text");
  return {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)};
}

/// NaN unless all of `text` is a finite number.
double value_of(std::string_view text, char mark) {
  // A column's signs are random, so they are handled here, without the library's branches.
  constexpr std::array signs{1.0, -1.0};
  const auto negative = static_cast<std::size_t>(text.starts_with('-'));
  text.remove_prefix(negative);
  double size = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, size, fast_float::parse_options(fast_float::chars_format::general, mark));
  if (error != std::errc{} || stop != end || std::isinf(size) || std::signbit(size)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return signs[negative] * size + 0.0;  // -0 is 0.
}

std::optional<Numeral> parse_with(std::string_view text, char mark) {
  const double value = value_of(text, mark);
  if (std::isnan(value)) return std::nullopt;
  return Numeral{.value = value, .mark = std::ranges::count(text, mark) > 0 ? mark : '\0'};
}

/// Without its thousands separators, if they all stand in the right places.
std::string ungrouped(std::string_view text, char separator) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  std::size_t at = std::min(text.find_first_not_of(digits, first), text.size());
  if (at == first || at > first + 3 || text[first] == '0') return std::string(text);
  std::string plain(text.substr(0, at));
  while (at < text.size() && text[at] == separator &&
         std::min(text.find_first_not_of(digits, at + 1), text.size()) == at + 4) {
    plain += text.substr(at + 1, 3);
    at += 4;
  }
  return plain += text.substr(at);
}

/// With a plus, a typographic minus, groups of thousands or an unannounced decimal comma.
std::optional<Numeral> parse_unusual(std::string_view cell, DecimalMark decimal) {
  std::string text(cell);
  for (const std::string_view minus : {"\u2212", "\u2013"}) {
    if (text.starts_with(minus)) text.replace(0, minus.size(), "-");
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  if (decimal == DecimalMark::detect) {
    return parse_with(text, text.find(',') == std::string::npos ? '.' : ',');
  }
  return decimal == DecimalMark::point ? parse_with(ungrouped(text, ','), '.')
                                       : parse_with(ungrouped(text, '.'), ',');
}

}  // namespace

std::string_view trim(std::string_view text) {
  if (has_visible_ends(text)) return text;
  constexpr std::array<std::string_view, 6> spaces{" ", "\t", "\n", "\u00a0", "\u202f", "\u3000"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (; text.size() >= sizeof bits; text.remove_prefix(sizeof bits)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return (bits & 0x8080'8080'8080'8080) == 0;
}

std::string compose(std::string_view text) {
  return map_unicode(trim(text), UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

std::string fold_case(std::string_view text) {
  return map_unicode(trim(text), UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
}

std::string spelling_key(std::string_view text) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const auto is_space = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
  };
  std::string key;
  bool follows_space = false;
  for (const char letter :
       map_unicode(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_LUMP)) {
    // Without its space, "1 23" would be "12 3".
    if (follows_space && is_digit(letter) && !key.empty() && is_digit(key.back())) key += ' ';
    follows_space = is_space(letter);
    if (!follows_space) key += letter;
  }
  const auto characters =
      std::ranges::count_if(key, [](unsigned char byte) { return byte >> 6U != 2; });
  return characters <= 2 && key != "no" ? compose(text) : key;
}

std::string_view without_zero_fraction(std::string_view cell) {
  if (!cell.ends_with(".0") && !cell.ends_with(",0")) return cell;
  const std::string_view whole = cell.substr(0, cell.size() - 2);
  return is_digits(whole.substr(whole.find_first_of("+-") == 0 ? 1 : 0)) ? whole : cell;
}

std::string lookalike_key(std::string_view text) {
  std::string key =
      map_unicode(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_LUMP);
  std::erase(key, ' ');
  if (is_digits(key)) key.erase(0, key.find_first_not_of('0'));
  return key.substr(0, key.find_last_not_of(".,;") + 1);
}

std::optional<Numeral> parse_number(std::string_view cell, DecimalMark decimal) {
  const auto number = parse_with(cell, decimal == DecimalMark::comma ? ',' : '.');
  return number ? number : parse_unusual(cell, decimal);
}

[[gnu::flatten]] double parse_plain_number(std::string_view cell) { return value_of(cell, '.'); }

bool could_be_grouped(std::string_view number) {
  number.remove_prefix(std::min(number.find_first_of("0123456789.,"), number.size()));
  const std::size_t mark = number.find_first_not_of(digits);
  return mark >= 1 && mark <= 3 && number[0] != '0' && number.size() == mark + 4 &&
         number.find_last_not_of(digits) == mark;
}

bool could_be_list(std::string_view number) {
  const auto is_answer = [](std::string_view part) {
    return is_digits(part) && part.size() <= 2 && part[0] != '0';
  };
  const std::size_t comma = number.find(',');
  if (comma == std::string_view::npos) return false;
  const std::string_view first = number.substr(0, comma);
  const std::string_view second = number.substr(comma + 1);
  return is_answer(first) && is_answer(second) && first != second;
}

std::string place(std::string_view source, std::size_t line, std::string_view column,
                  std::string_view unit) {
  return concat(source, ", ", unit, " ", line, ", column ", quote(column));
}

}  // namespace ordkit::lab

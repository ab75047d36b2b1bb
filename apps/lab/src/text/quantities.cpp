#include "text/quantities.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

constexpr std::string_view figures_alone = "0123456789";

/// Removes the first of those starts that the text has, and gives whether there was one.
bool take_start(std::string_view& text, std::initializer_list<std::string_view> starts) {
  const auto* const found =
      std::ranges::find_if(starts, [&](std::string_view start) { return text.starts_with(start); });
  if (found != starts.end()) text.remove_prefix(found->size());
  return found != starts.end();
}

utf8proc_category_t category_of_first(std::string_view text) {
  utf8proc_int32_t code = 0;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return utf8proc_category(code);
}

/// Digits and the marks between them. Spaces and apostrophes before groups of three are dropped.
std::string take_figures(std::string_view& text) {
  std::string figures;
  for (std::string_view rest = text;; rest = text) {
    const bool is_mark = take_start(rest, {".", ","});
    const bool is_gap = !is_mark && is_digits(figures) && figures[0] != '0' &&
                        take_start(rest, {" ", "'", "\u00a0", "\u2009", "\u202f", "\u2019"});
    const std::size_t count = std::min(rest.find_first_not_of(figures_alone), rest.size());
    if (count == 0 || (is_gap && count != 3)) return figures;
    if (is_mark) figures += text.front();
    figures += rest.substr(0, count);
    text = rest.substr(count);
    if (figures.size() == count && count > 3 && !text.starts_with('.') && !text.starts_with(',')) {
      return figures;
    }
  }
}

/// A word or a sign, with no digit but a power's. An ordinal's ending is none.
bool could_be_unit(std::string_view text) {
  constexpr std::size_t longest = 24;
  constexpr std::array<std::string_view, 4> endings{"st", "nd", "rd", "th"};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_power = i > 0 && (text[i] == '2' || text[i] == '3') &&
                          (text[i - 1] == 'm' || text[i - 1] == 't' || text[i - 1] == '^');
    if (std::isdigit(static_cast<unsigned char>(text[i])) != 0 && !is_power) return false;
  }
  const utf8proc_category_t first = category_of_first(text);
  const bool starts_well = (first >= UTF8PROC_CATEGORY_LU && first <= UTF8PROC_CATEGORY_LO) ||
                           first == UTF8PROC_CATEGORY_SC || first == UTF8PROC_CATEGORY_SO ||
                           text.starts_with('%') || text.starts_with('/') ||
                           text.starts_with("\u2030");
  return starts_well && text.size() <= longest && std::ranges::count(endings, text) == 0;
}

/// Whatever its case, spaces, plural or full stop.
std::string unit_key(std::string_view text) {
  std::string key = fold_case(text);
  std::erase(key, ' ');
  if (key.ends_with('.')) key.pop_back();
  if (key.size() > 2 && key.ends_with('s') && !key.ends_with("/s") && !key.ends_with("ps")) {
    key.pop_back();
  }
  return key;
}

}  // namespace

bool is_currency(std::string_view unit) {
  // Any other letters before a number more likely make a code of it.
  constexpr std::array<std::string_view, 20> codes{"aud", "brl", "cad", "chf", "cny", "czk", "dkk",
                                                   "eur", "gbp", "inr", "jpy", "kr",  "mxn", "nok",
                                                   "nzd", "pln", "rp",  "sek", "usd", "zar"};
  if (std::ranges::count(codes, unit) > 0) return true;
  // Such as US$ or R$.
  const std::size_t letters =
      std::min(unit.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), unit.size());
  const std::string_view sign = unit.substr(letters);
  return letters <= 2 &&
         (sign == "$" ||
          (sign.size() <= 3 && !is_ascii(sign.substr(sign.empty() ? 0 : sign.size() - 1)) &&
           category_of_first(sign) == UTF8PROC_CATEGORY_SC));
}

bool has_multiplier(std::string_view unit) {
  return unit == "k" ||
         std::ranges::any_of(std::array<std::string_view, 4>{"k", "m", "b", "bn"},
                             [&](std::string_view ending) {
                               return unit.ends_with(ending) &&
                                      is_currency(unit.substr(0, unit.size() - ending.size()));
                             });
}

std::optional<Quantity> split_quantity(std::string_view cell) {
  if (cell.find_first_of(figures_alone) == std::string_view::npos) return std::nullopt;
  if (is_number(cell)) return Quantity{std::string(cell)};
  // Accountants put a loss in brackets.
  const bool is_bracketed = cell.starts_with('(') && cell.ends_with(')');
  if (is_bracketed) cell = trim(cell.substr(1, cell.size() - 2));
  bool is_negative =
      is_bracketed || (!take_start(cell, {"+"}) && take_start(cell, {"-", "\u2212"}));

  std::size_t start = cell.find_first_of(figures_alone);
  if (start > 0 && cell[start - 1] == '.' &&
      (start == 1 || std::isalpha(static_cast<unsigned char>(cell[start - 2])) == 0)) {
    --start;
  }
  std::string_view before = trim(cell.substr(0, start));
  const bool has_late_minus = before.size() > 1 && before.ends_with('-') && !is_negative;
  if (has_late_minus) before.remove_suffix(1);
  is_negative = is_negative || has_late_minus;
  const std::string sign = unit_key(before);
  if (!before.empty() && !is_currency(sign)) return std::nullopt;

  cell.remove_prefix(start);
  const std::string figures = (is_negative ? "-" : "") + take_figures(cell);
  const std::string_view after = trim(cell);
  if (!after.empty() && !could_be_unit(after)) return std::nullopt;
  if (cell == "s" && figures.ends_with('0')) return std::nullopt;  // A decade, such as 30s.
  if (!parse_number(figures, DecimalMark::point) && !parse_number(figures, DecimalMark::comma)) {
    return std::nullopt;
  }
  Quantity quantity{figures, sign + unit_key(after)};
  // Such as (1), which numbers an answer.
  if (is_bracketed && quantity.unit.empty() && figures.find_first_of(".,") == std::string::npos) {
    return std::nullopt;
  }
  return quantity;
}

}  // namespace ordkit::lab

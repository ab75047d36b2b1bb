#include <csv.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>

#include "ordkit/lab/output.hpp"
#include "ordkit/text.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

bool reads_as_formula(std::string_view text) {
  const std::string_view content =
      trim(text.substr(std::min(text.find_first_not_of("\r\n\t "), text.size())));
  return content.find_first_of("=+-@") == 0 && !parse_number(content) &&
         content.find_first_not_of("+-/") != std::string_view::npos;
}

/// Calls `take(bytes, code)` for each character. A byte that is not UTF-8 has the code -1.
template <class Take>
void for_each_character(std::string_view text, const Take& take) {
  while (!text.empty()) {
    utf8proc_int32_t code = -1;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &code);
    const std::string_view bytes =
        text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
    take(bytes, code);
    text.remove_prefix(bytes.size());
  }
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string plain = (reads_as_formula(text) ? "'" : "") + std::string(text);
  // A spreadsheet may split on semicolons or tabs, and would find a formula after one.
  if (plain.find_first_of(",;\t\"\r\n") == std::string::npos) return plain;
  std::string quoted(2 * plain.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), plain.data(), plain.size()));
  return quoted;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("=,.-_").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  return concat(
      "'",
      join(text, "",
           [](char letter) { return letter == '\'' ? R"('\'')" : std::string(1, letter); }),
      "'");
}

std::string printable(std::string_view text, std::string_view allowed) {
  std::string shown;
  shown.reserve(text.size());
  for_each_character(text, [&](std::string_view bytes, utf8proc_int32_t code) {
    const bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    if (!is_control || allowed.find(bytes) != std::string_view::npos) {
      shown += bytes;
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.back()));
    }
  });
  return shown;
}

std::size_t display_width(std::string_view text) {
  int width = 0;
  for_each_character(
      text, [&](std::string_view, utf8proc_int32_t code) { width += utf8proc_charwidth(code); });
  return static_cast<std::size_t>(width);
}

}  // namespace ordkit::lab

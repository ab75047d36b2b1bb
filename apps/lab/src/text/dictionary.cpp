#include "ordkit/lab/dictionary.hpp"

#include <tsl/robin_map.h>

#include <cmath>
#include <mutex>

#include "ordkit/text.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

std::string with_plain_spaces(std::string text) {
  constexpr std::string_view no_break = "\u00a0";
  for (std::size_t at = 0; (at = text.find(no_break, at)) != std::string::npos;) {
    text.replace(at, no_break.size(), " ");
  }
  return text;
}

std::string key_of(std::string_view text, Spelling spelling, DecimalMark decimal) {
  const auto number = parse_number(trim(text), decimal);
  // Longer codes than a double holds would match each other.
  if (number && std::abs(number->value) < exact_below) return to_text(number->value);
  std::string folded = fold_case(text);
  // Each program spells these its own way, and an array of numbers holds them as 1 and 0.
  if (folded == "true" || folded == "false") return folded == "true" ? "1" : "0";
  if (spelling == Spelling::any_case) return with_plain_spaces(std::move(folded));
  return spelling == Spelling::exact ? compose(text) : spelling_key(text);
}

}  // namespace

/// Each index is built on its first use: most dictionaries are never searched.
struct Dictionary::Contents {
  std::vector<std::string> entries;
  std::once_flag has_exact{}, has_keys{};
  tsl::robin_map<std::string_view, std::size_t> exact{};
  tsl::robin_map<std::string, std::optional<std::size_t>> keys{};  ///< Nothing if entries share it.
};

Dictionary::Dictionary(std::vector<std::string> entries, Spelling spelling)
    : contents_(new Contents{std::move(entries)}), spelling_(spelling) {}

const std::vector<std::string>& Dictionary::entries() const { return contents_->entries; }

std::optional<std::size_t> Dictionary::find_exact(std::string_view text) const {
  auto& exact = contents_->exact;
  std::call_once(contents_->has_exact, [&] {
    exact.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) exact.emplace(entries()[i], i);
  });
  auto found = exact.find(text);
  if (found == exact.end()) found = exact.find(compose(text));
  return found == exact.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> Dictionary::find(std::string_view text, DecimalMark decimal) const {
  if (const auto found = find_exact(text)) return found;
  auto& keys = contents_->keys;
  std::call_once(contents_->has_keys, [&] {
    keys.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
      auto [entry, added] = keys.emplace(key_of(entries()[i], spelling_, DecimalMark::detect), i);
      if (!added) entry.value().reset();
    }
  });
  const auto found = keys.find(key_of(text, spelling_, decimal));
  return found == keys.end() ? std::nullopt : found->second;
}

}  // namespace ordkit::lab

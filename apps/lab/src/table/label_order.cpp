#include "table/label_order.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <regex>
#include <set>

#include "ordkit/text.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

using Labels = std::vector<OrderedLabel>;

/// False if two have one code.
bool sort_by_code(Labels& labels) {
  std::ranges::sort(labels, {}, &OrderedLabel::code);
  for (OrderedLabel& label : labels) label.value = label.code;
  return std::ranges::adjacent_find(labels, {}, &OrderedLabel::code) == labels.end();
}

/// Whole numbers with few holes, as answers are numbered.
bool has_few_holes(const Labels& sorted) {
  return sorted.back().code - sorted.front().code < 2 * static_cast<double>(sorted.size()) &&
         std::ranges::all_of(
             sorted,
             [](const OrderedLabel& label) { return label.code == std::floor(label.code); });
}

Labels one_step_apart(Labels labels) {
  for (std::size_t k = 0; k < labels.size(); ++k) labels[k].value = static_cast<double>(k);
  return labels;
}

std::optional<Labels> by_codes(const std::vector<std::string>& texts, const ValueLabels& codes) {
  Labels labels;
  for (const std::string& text : texts) {
    const auto found = codes.find(text);
    if (found == codes.end()) return std::nullopt;
    labels.push_back({text, found->second});
  }
  if (!sort_by_code(labels)) return std::nullopt;
  if (!has_few_holes(labels)) return one_step_apart(std::move(labels));
  // From 0, as words that --levels lists are.
  for (OrderedLabel& label : labels) label.value -= labels.front().code;
  return labels;
}

std::optional<Labels> by_truth(const std::vector<std::string>& texts) {
  static const ValueLabels truths{{"f", 0}, {"false", 0}, {"n", 0}, {"no", 0},
                                  {"t", 1}, {"true", 1},  {"y", 1}, {"yes", 1}};
  ValueLabels codes;
  for (const std::string& text : texts) {
    if (const auto found = truths.find(fold_case(text)); found != truths.end()) {
      codes[text] = found->second;
    }
  }
  return by_codes(texts, codes);
}

/// "1 - Poor" and "2 Fair" are numbered, "5 mg" and "10 mg" measured, and "0-9" and "10+" bands.
/// But "1 week" does not come before "2 days".
std::optional<Labels> by_leading_numbers(const std::vector<std::string>& texts) {
  constexpr std::size_t longest = 200;
  static const std::regex form(
      R"([(\[]?([-+]?\d+(?:\.\d\d?)?)(?![.,]?\d)(\s*[-.):=\]_]\s*(?=[^\d\s]))?(.*))");
  static const std::regex time_unit(
      R"(\b(sec|second|min|minute|h|hr|hour|d|day|wk|week|mo|month|yr|year|time)s?\b)");
  Labels labels;
  std::set<std::string> words;  // What follows a number that no mark sets apart.
  bool has_bands = false;
  bool has_units = false;  // Or words that may be.
  bool has_joined_word = false;
  bool has_bare_numbers = false;
  for (const std::string& text : texts) {
    std::smatch parts;
    if (text.size() > longest || !std::regex_match(text, parts, form)) return std::nullopt;
    labels.push_back({text, parse_number(parts.str(1)).value_or(Numeral{}).value});
    has_bare_numbers = has_bare_numbers || parts[3].length() == 0;
    if (parts[2].matched || parts[3].length() == 0) continue;
    std::string rest = fold_case(parts.str(3));
    const bool is_joined = std::isalpha(static_cast<unsigned char>(parts.str(3)[0])) != 0;
    has_bands = has_bands || rest.find_first_of("0123456789") != std::string::npos;
    std::erase_if(rest, [](unsigned char byte) { return std::isalpha(byte) == 0 && byte != ' '; });
    has_units = has_units || is_joined || std::regex_search(rest, time_unit);
    has_joined_word = has_joined_word || is_joined;
    if (rest.ends_with('s')) rest.pop_back();
    if (!trim(rest).empty()) words.emplace(trim(rest));
  }
  if (!sort_by_code(labels)) return std::nullopt;
  const bool is_numbered =
      !has_units && (has_few_holes(labels) || !no_answer_codes(codes_of(labels)).empty());
  if ((words.size() > 1 && !is_numbered) || (has_joined_word && has_bare_numbers)) {
    return std::nullopt;
  }
  return has_bands ? one_step_apart(std::move(labels)) : labels;
}

/// Such as 99, 98, 997, 88, -9 or -77.
bool looks_like_code(double value) {
  static const std::regex form(R"(-[7-9]|-?(9+[5-9]|77+|88+))");
  return std::regex_match(to_text(value), form);
}

}  // namespace

std::vector<double> codes_of(const std::vector<OrderedLabel>& labels) {
  std::vector<double> codes(labels.size());
  std::ranges::transform(labels, codes.begin(), &OrderedLabel::code);
  return codes;
}

std::optional<std::vector<OrderedLabel>> plain_order(const std::vector<std::string>& labels,
                                                     const ValueLabels& codes) {
  if (!codes.empty()) return by_codes(labels, codes);
  const auto truths = by_truth(labels);
  return truths ? truths : by_leading_numbers(labels);
}

std::vector<double> no_answer_codes(const std::vector<double>& values) {
  const auto first = std::ranges::find_if_not(
      values, [](double value) { return value < 0 && looks_like_code(value); });
  auto last = values.end();
  while (last != first && last[-1] > 0 && looks_like_code(last[-1])) --last;
  if (last - first < 2) return {};

  double widest_step = 0;
  for (auto value = first + 1; value != last; ++value) {
    widest_step = std::max(widest_step, value[0] - value[-1]);
  }
  const auto is_far = [&](double gap) {
    return gap >= 3 * widest_step && 2 * gap > last[-1] - *first;
  };
  std::vector<double> codes;
  if (first != values.begin() &&
      (is_far(*first - first[-1]) || (*first >= 0 && *first - first[-1] >= 3 * widest_step))) {
    codes.assign(values.begin(), first);
  }
  if (last != values.end() && is_far(*last - last[-1])) {
    codes.insert(codes.end(), last, values.end());
  }
  return codes;
}

std::vector<double> near_no_answer_codes(const std::vector<double>& values) {
  const auto gap =
      std::ranges::adjacent_find(values, [](double low, double high) { return high != low + 1; });
  if (gap == values.end() || gap == values.begin() || gap[1] < std::max(7.0, gap[0] + 3) ||
      values.back() != 9) {
    return {};
  }
  return {gap + 1, values.end()};
}

bool says_no_answer(const std::string& label) {
  constexpr std::size_t longest = 60;
  static const std::regex form(
      R"([-\d .:=()]*((do ?n.{0,3}t|do not) know|dk|refus(ed|al)|no answer|not (applicable|asked|answered|ascertained|assessed|known|recorded|stated)|inapplicable|unknown|lost to follow|prefer not to \w+|missing)\b.*)");
  return label.size() <= longest && std::regex_match(fold_case(label), form);
}

}  // namespace ordkit::lab

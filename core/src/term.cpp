#include "ordkit/host/term.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"

namespace ordkit {
namespace {

constexpr std::string_view punctuation = "()[],=+'\"{}";
constexpr std::string_view spaces = " \t\r\n";

class Parser {
public:
  explicit Parser(std::string_view text) : text_(text) {}

  Term whole() {
    Term result = term(0);
    if (peek() != '\0' || at_ < text_.size()) fail("the end");
    return result;
  }

private:
  Term term(std::size_t depth) {
    if (depth > max_spec_depth) throw UsageError("a spec nests at most ", max_spec_depth, " deep");
    Term left = operand(depth);
    if (!accept('+')) return left;
    Term right = operand(depth);
    left.key = "regressor";
    right.key = "mapper";
    return {.form = Term::Form::call,
            .text = std::string(plus_component),
            .items = {std::move(left), std::move(right)}};
  }

  Term operand(std::size_t depth) {
    if (accept('[')) return {.form = Term::Form::list, .items = items(']', depth)};
    std::string name = word();
    if (!accept('(')) return {.text = std::move(name)};
    return {.form = Term::Form::call, .text = std::move(name), .items = items(')', depth)};
  }

  std::vector<Term> items(char close, std::size_t depth) {
    std::vector<Term> found;
    while (!accept(close)) {
      if (!found.empty() && !accept(',')) fail(concat("',' or '", std::string(1, close), "'"));
      Term item = term(depth + 1);
      if (close == ')' && item.form == Term::Form::word && accept('=')) {
        std::string key = std::move(item.text);
        item = term(depth + 1);
        item.key = std::move(key);
      }
      found.push_back(std::move(item));
    }
    return found;
  }

  std::string word() {
    if (const char mark = peek(); mark == '"' || mark == '\'') return quoted_word(mark);
    const std::size_t begin = at_;
    while (at_ < text_.size() &&
           (punctuation.find(text_[at_]) == std::string_view::npos || at_exponent_sign(begin))) {
      ++at_;
    }
    const std::string_view bare = text_.substr(begin, at_ - begin);
    if (bare.empty()) fail("a name or a value");
    return std::string(bare.substr(0, bare.find_last_not_of(spaces) + 1));
  }

  /// The + of 1e+3 joins nothing.
  [[nodiscard]] bool at_exponent_sign(std::size_t begin) const {
    const std::string_view before = text_.substr(begin, at_ - begin);
    return text_[at_] == '+' && before.size() > 1 &&
           (before.back() == 'e' || before.back() == 'E') &&
           before.find_first_not_of("-.0123456789") == before.size() - 1;
  }

  std::string quoted_word(char mark) {
    std::string content;
    for (++at_; at_ < text_.size(); ++at_) {
      if (text_[at_] == mark) {
        ++at_;
        if (at_ == text_.size() || text_[at_] != mark) return content;
      }
      content += text_[at_];
    }
    fail("a closing quote");
  }

  char peek() {
    at_ = std::min(text_.find_first_not_of(spaces, at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool accept(char mark) {
    if (peek() != mark) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw UsageError("cannot read the spec ", quote(text_), ": expected ", expected,
                     at_ < text_.size() ? concat(" at ", quote(text_.substr(at_))) : " at its end");
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

Term from_json(const Json& value);

Term call_from_json(const Json& value) {
  const Json parameters = value.value("parameters", Json::object());
  if (!value.contains("name") || !value["name"].is_string() || !parameters.is_object() ||
      value.size() != 1 + value.count("parameters")) {
    throw UsageError(R"(a spec in JSON looks like {"name": "knn", "parameters": {"k": 5}})");
  }
  Term call{.form = Term::Form::call, .text = value["name"]};
  for (const auto& [key, argument] : parameters.items()) {
    call.items.push_back(from_json(argument));
    call.items.back().key = key;
  }
  return call;
}

Term from_json(const Json& value) {
  if (value.is_object()) return call_from_json(value);
  if (!value.is_array()) return {.text = value.is_string() ? std::string(value) : dump_json(value)};
  Term list{.form = Term::Form::list};
  for (const Json& item : value) list.items.push_back(from_json(item));
  return list;
}

}  // namespace

Term parse_json_term(std::string_view json) {
  try {
    return from_json(parse_json(json));
  } catch (const Error& failure) {
    throw UsageError(failure.what());
  }
}

Term parse_term(std::string_view text) {
  if (text.size() > max_spec_bytes) {
    throw UsageError("a spec is at most ", max_spec_bytes, " bytes");
  }
  if (text.find('\0') != std::string_view::npos) throw UsageError("a spec cannot hold a zero byte");
  const std::size_t first = text.find_first_not_of(spaces);
  if (first != std::string_view::npos && text[first] == '{') return parse_json_term(text);
  return Parser(text).whole();
}

std::string spell_word(std::string_view word) {
  if (!word.empty() && word.find_first_of(concat(punctuation, spaces)) == std::string_view::npos) {
    return std::string(word);
  }
  std::string spelled = "\"";
  for (const char letter : word) spelled.append(letter == '"' ? 2 : 1, letter);
  return spelled + '"';
}

}  // namespace ordkit

// The syntax of a spec, before any name in it is looked up.
//
//   term     = operand ["+" operand]
//   operand  = word ["(" [argument {"," argument}] ")"] | "[" [term {"," term}] "]"
//   argument = [word "="] term
//
// A word with punctuation in it goes in quotes, and a quote in it is doubled. The same tree can be
// written as JSON: {"name": "knn", "parameters": {"k": 5}}.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ordkit {

inline constexpr std::size_t max_spec_depth = 16;
inline constexpr std::size_t max_spec_bytes = 65'536;

/// The component that `A+B` is short for.
inline constexpr std::string_view plus_component = "thresholded";

struct Term {
  enum class Form : std::uint8_t { word, call, list };

  Form form = Form::word;
  std::string text{};         ///< The word, or the name that is called.
  std::vector<Term> items{};  ///< The arguments, or the list.
  std::string key{};          ///< Set if this term is a named argument.
};

/// Throws `UsageError`.
Term parse_term(std::string_view text);

/// Any JSON value, such as a parameter's default.
Term parse_json_term(std::string_view json);

/// `word` as it must be written to be read back as one word.
std::string spell_word(std::string_view word);

}  // namespace ordkit

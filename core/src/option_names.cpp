#include "ordkit/host/option_names.hpp"

#include <algorithm>

namespace ordkit {
namespace {

/// The length of the quotation that `text` starts with, or 0. An apostrophe in a word ends none.
std::size_t quotation_length(std::string_view text) {
  if (!text.starts_with('\'')) return 0;
  for (std::size_t at = 1; (at = text.find('\'', at)) != std::string_view::npos;) {
    ++at;
    if (at == text.size() || text.find_first_of(" ,.;:)", at) == at) return at;
  }
  return 0;
}

}  // namespace

std::string reword(std::string_view message, const OptionNames& names) {
  std::string reworded;
  while (!message.empty()) {
    const std::string_view flag =
        message.substr(0, message.find_first_not_of("-abcdefghijklmnopqrstuvwxyz"));
    if (const auto name = names.find(flag); name != names.end()) {
      reworded += name->second;
      message.remove_prefix(flag.size());
      if (message.starts_with(" '")) message.remove_prefix(1 + quotation_length(message.substr(1)));
    }
    const std::size_t word_end =
        std::min(message.find_first_of(" (", quotation_length(message)), message.size());
    const std::string_view word = message.substr(0, word_end + 1);
    reworded += word;
    message.remove_prefix(word.size());
  }
  return reworded;
}

}  // namespace ordkit

// Files that are compiled into the library: the report's page and scripts, and the starters.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ordkit::lab {

/// By file name. cmake/Embed.cmake generates the definition.
std::string_view resource(std::string_view name);

/// Replaces each @KEY@. A value is never searched for keys in its turn.
inline std::string fill_in(std::string_view form,
                           const std::map<std::string_view, std::string_view>& values) {
  std::string text;
  for (std::size_t at = form.find('@'); at != std::string_view::npos; at = form.find('@')) {
    const std::size_t end = form.find('@', at + 1);
    const auto found = end == std::string_view::npos
                           ? values.end()
                           : values.find(form.substr(at + 1, end - at - 1));
    text.append(form.substr(0, at)).append(found == values.end() ? "@" : found->second);
    form.remove_prefix((found == values.end() ? at : end) + 1);
  }
  return text.append(form);
}

}  // namespace ordkit::lab

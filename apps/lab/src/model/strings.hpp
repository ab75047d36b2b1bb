// Lists of strings in saved state.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ordkit/state.hpp"

namespace ordkit::lab {

inline void write_strings(Writer& out, const std::vector<std::string>& strings) {
  out.write(strings.size());
  for (const std::string& text : strings) out.write(text);
}

inline std::vector<std::string> read_strings(Reader& in) {
  std::vector<std::string> strings(in.count(sizeof(std::uint64_t)));
  for (std::string& text : strings) text = in.text();
  return strings;
}

}  // namespace ordkit::lab

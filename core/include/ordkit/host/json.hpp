// Reads JSON that comes from outside. Slow to compile: include it in source files only.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace ordkit {

using Json = nlohmann::ordered_json;

/// Throws `Error` on bad syntax, and on nesting deep enough to overflow the stack later.
Json parse_json(std::string_view text);

/// In ASCII, so it is safe on a terminal. Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const Json& value, int indent = -1);

/// The value that a component's report has under `name`, or null.
Json scalar_of(const Json& report, std::string_view name);

}  // namespace ordkit

#include "ordkit/host/json.hpp"

#include "ordkit/error.hpp"

namespace ordkit {

Json parse_json(std::string_view text) {
  constexpr int deepest = 128;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > deepest) throw Error("the JSON is nested too deeply");
    return true;
  };
  try {
    return Json::parse(text, limit_depth);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    throw Error("invalid JSON: ", message.substr(message.find("] ") + 2));
  }
}

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace ordkit

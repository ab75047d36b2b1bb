#include "ordkit/host/json.hpp"

#include <set>
#include <vector>

#include "ordkit/error.hpp"

namespace ordkit {

Json parse_json(std::string_view text) {
  constexpr int deepest = 128;
  std::vector<std::set<std::string>> keys;  // Of each object that is open.
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > deepest) throw Error("the JSON is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
      throw Error("the JSON has the key ", dump_json(value), " twice in one object");
    }
    return true;
  };
  try {
    return Json::parse(text, check);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    throw Error("invalid JSON: ", message.substr(message.find("] ") + 2));
  }
}

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json scalar_of(const Json& report, std::string_view name) {
  for (const Json& scalar : report.at("scalars")) {
    if (scalar.is_object() && scalar.value("name", Json()) == name) {
      return scalar.value("value", Json());
    }
  }
  return nullptr;
}

}  // namespace ordkit

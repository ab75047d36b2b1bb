// Puts what a job has said beside its results.
#pragma once

#include <algorithm>

#include "ordkit/host/json.hpp"
#include "ordkit/host/runtime.hpp"

namespace ordkit::lab {

/// Adds "warnings" and "notes". They are sorted, since threads deliver them in any order.
inline void add_messages(Json& json, const Job& job) {
  std::vector<Message> messages = job.messages();
  std::ranges::sort(messages);
  json.emplace("warnings", Json::array());
  json.emplace("notes", Json::array());
  for (const auto& [severity, text] : messages) {
    json[severity == Severity::warning ? "warnings" : "notes"].push_back(text);
  }
}

}  // namespace ordkit::lab

// A JSON value that knows its path, so that every error can say where it is.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {

class Node {
public:
  Node(const Json& value, std::string path) : value_(&value), path_(std::move(path)) {}

  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  [[noreturn]] void refuse(std::string_view problem) const {
    throw UsageError(path_, ": ", problem);
  }

  /// Runs `body`, and puts this path before any error.
  template <class Body>
  auto blame(const Body& body) const {
    try {
      return body();
    } catch (const UsageError& failure) {
      refuse(failure.what());
    } catch (const Error& failure) {
      throw Error(path_, ": ", failure.what());
    }
  }

  /// Refuses anything but an object with no other keys.
  void allow(const std::vector<std::string>& keys) const {
    for (const auto& [key, member] : members()) {
      if (std::ranges::count(keys, key) == 0) member.refuse(unknown_name("key", key, keys));
    }
  }

  [[nodiscard]] std::vector<std::pair<std::string, Node>> members() const {
    if (!value_->is_object()) refuse("expected an object");
    std::vector<std::pair<std::string, Node>> found;
    for (const auto& [key, member] : value_->items()) {
      found.emplace_back(key, Node(member, concat(path_, ".", key)));
    }
    return found;
  }

  [[nodiscard]] std::optional<Node> find(const std::string& key) const {
    if (!value_->contains(key)) return std::nullopt;
    return Node(value_->at(key), concat(path_, ".", key));
  }

  [[nodiscard]] Node at(const std::string& key) const {
    if (auto found = find(key)) return *found;
    refuse(concat("the key ", quote(key), " is missing"));
  }

  /// A single value stands for a list of one.
  [[nodiscard]] std::vector<Node> items() const {
    if (!value_->is_array()) return {*this};
    if (value_->empty()) refuse("the list is empty");
    std::vector<Node> found;
    for (std::size_t i = 0; i < value_->size(); ++i) {
      found.emplace_back((*value_)[i], concat(path_, "[", i, "]"));
    }
    return found;
  }

  /// A number is text too, as a level or a column's name may be.
  [[nodiscard]] std::string text() const {
    if (value_->is_number()) return value_->dump();
    if (!value_->is_string()) refuse("expected text");
    return *value_;
  }

  [[nodiscard]] std::string text(const std::string& key, const std::string& otherwise = {}) const {
    const auto found = find(key);
    return found ? found->text() : otherwise;
  }

  [[nodiscard]] std::vector<std::string> texts(const std::string& key) const {
    std::vector<std::string> all;
    if (const auto found = find(key); found && found->json() != Json::array()) {
      for (const Node& item : found->items()) all.push_back(item.text());
    }
    return all;
  }

  [[nodiscard]] bool flag(const std::string& key) const {
    const auto found = find(key);
    if (found && !found->json().is_boolean()) found->refuse("expected true or false");
    return found && found->json().get<bool>();
  }

private:
  const Json* value_;
  std::string path_;
};

}  // namespace ordkit::lab

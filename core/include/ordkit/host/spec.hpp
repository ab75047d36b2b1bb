// A spec whose names have been found and whose parameters have been checked.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/host/registry.hpp"

namespace ordkit {

struct Spec;

/// The value of one declared parameter.
struct Setting {
  const ParameterInfo* declared = nullptr;
  bool given = false;  ///< False for a default.
  std::vector<double> numbers{};
  std::vector<std::string> texts{};  ///< Words, or the text of each child.
  std::vector<Spec> children;
  /// For a search to choose from: "uniform" or "loguniform" with two ends, or "choice" with any
  /// number of values. The setting itself then has its default.
  std::string range{};
  std::vector<Setting> range_values{};

  /// As it is written in a spec.
  [[nodiscard]] std::string text(bool with_defaults = false) const;
};

struct Spec {
  std::shared_ptr<const Plugin> plugin;
  std::vector<Setting> settings{};  ///< One for each declared parameter.

  [[nodiscard]] const Descriptor& descriptor() const { return plugin->descriptor; }

  /// Reads back as this spec.
  [[nodiscard]] std::string text(bool with_defaults = false) const;
  /// Each parameter's value, as a JSON object.
  [[nodiscard]] std::string parameters_json() const;
  /// See `Description::json`.
  [[nodiscard]] std::string description_json() const;
  /// This spec's plugin, and those of the children that it names.
  [[nodiscard]] std::vector<std::shared_ptr<const Plugin>> plugins() const;
};

/// Throws `UsageError`, with the nearest valid name where one is unknown.
Spec resolve_spec(std::string_view text, Kind kind, const Registry& registry);

/// A parameter's default, as it is written in a spec. Empty if the user must give a value.
std::string default_text(const ParameterInfo& parameter);

}  // namespace ordkit

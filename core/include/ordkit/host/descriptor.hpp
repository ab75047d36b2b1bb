// What a plugin declares about itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/interfaces.hpp"

namespace ordkit {

struct ParameterInfo {
  enum class Type : std::uint8_t {
    integer,
    real,
    boolean,
    choice,
    text,
    component,
    integers,
    components,
    formula,
  };

  std::string name{};
  Type type = Type::real;
  std::string help{};
  std::string default_json{};
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  std::size_t max_items = 64;
  std::vector<std::string> choices{};
  Kind child_kind = Kind::model;
  std::string tune_json{};  ///< Empty if `tuned` leaves it alone.

  [[nodiscard]] bool is_list() const { return type == Type::integers || type == Type::components; }
  /// What one value may be, such as "a whole number from 1 to 100".
  [[nodiscard]] std::string accepts() const;
};

struct Descriptor {
  std::string name{};
  Kind kind = Kind::model;
  std::string summary{};
  std::string example{};
  bool takes_weights = false;
  bool takes_categories = false;
  bool takes_group_column = false;
  bool keeps_monotone = false;
  bool learns = true;
  bool gives_probabilities = true;
  std::uint32_t state_version = 1;
  std::vector<ParameterInfo> parameters{};
};

/// Throws `Error` if `json` is no descriptor.
Descriptor parse_descriptor(std::string_view json);

/// Throws `UsageError`.
Kind parse_kind(std::string_view name);

}  // namespace ordkit

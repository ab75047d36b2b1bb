// The conformance checks. Each throws `Error` with what it found.
#pragma once

#include <span>
#include <string_view>

#include "authoring/subject.hpp"

namespace ordkit::lab {

struct Check {
  std::string_view name;
  std::string_view expected;
  std::string_view remedy;
  /// Why it does not apply to such a plugin, or nothing if it does.
  std::string_view (*exemption)(const Descriptor&);
  void (*run)(const Subject&);
  /// Whether its failure may be all that is wrong in the other checks.
  bool is_basic = false;
};

/// Starts the error of a check that finds, once it runs, that it does not apply.
inline constexpr std::string_view skip_mark = "skip: ";

std::span<const Check> conformance_checks();

}  // namespace ordkit::lab

// Tests a plugin against what the host and its users rely on. Its descriptor decides what applies.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "ordkit/host/runtime.hpp"

namespace ordkit::lab {

struct CheckResult {
  enum class Outcome : std::uint8_t { passed, failed, skipped };

  std::string name{};
  Outcome outcome = Outcome::passed;
  std::string found{};  ///< What went wrong, or why the check does not apply.
  std::string expected{};
  std::string remedy{};
  std::string cause{};  ///< Another check whose failure may explain this one's.
};

/// `plugin` is the path of a library, a plugin's name (its example spec is fitted), or a spec.
/// Each check runs in a process of its own, so a crash or a hang is one more failure.
std::vector<CheckResult> check_plugin(const std::string& plugin, RuntimeOptions options,
                                      const std::function<bool()>& cancelled = {});

std::string conformance_text(const std::vector<CheckResult>& results);

}  // namespace ordkit::lab

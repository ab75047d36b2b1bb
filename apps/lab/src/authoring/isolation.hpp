// Runs code that may crash or hang.
#pragma once

#include <functional>
#include <string>

namespace ordkit::lab {

/// Runs `body` in a forked process. Gives what went wrong there, or nothing.
std::string run_isolated(const std::function<void()>& body, const std::function<bool()>& cancelled);

}  // namespace ordkit::lab

// How many cores a container or a service manager lets this process keep busy.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace ordkit {

/// The tightest quota of the process's control groups, of either version, rounded up.
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace ordkit

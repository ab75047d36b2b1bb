#include "cpu_quota.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace ordkit {
namespace {

/// Infinite if it has none, which is written "max" or -1.
double quota_of_group(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::ceil(quota / period) : HUGE_VAL;
}

}  // namespace

std::optional<std::size_t> cpu_quota(const std::filesystem::path& root) {
  double least = HUGE_VAL;
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  for (std::string path; std::getline(memberships, id, ':') &&
                         std::getline(memberships, controllers, ':') &&
                         std::getline(memberships, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
      continue;
    }
    // A container sees its own group at the top, and a service inherits its parents' quotas.
    std::filesystem::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    least = std::min(least, quota_of_group(group));
    for (const auto& step : std::filesystem::path(path).relative_path()) {
      least = std::min(least, quota_of_group(group /= step));
    }
  }
  return std::isinf(least) ? std::nullopt : std::optional(static_cast<std::size_t>(least));
}

}  // namespace ordkit

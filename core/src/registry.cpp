#include "ordkit/host/registry.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "loader.hpp"
#include "ordkit/host/usage_error.hpp"

namespace ordkit {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets one
  return value == nullptr ? "" : value;
}

/// The sets up to `cap`, the best first.
std::vector<std::string> instruction_sets_up_to(const std::string& cap) {
  std::vector<std::string> sets = supported_instruction_sets();
  if (!cap.empty()) {
    const auto last = std::ranges::find(sets, cap);
    if (last == sets.end()) {
      throw UsageError("ORDKIT_ISA is ", quote(cap), ", but this processor runs ", join(sets));
    }
    sets.erase(last + 1, sets.end());
  }
  std::ranges::reverse(sets);
  return sets;
}

fs::path best_build(const fs::path& file, const std::vector<std::string>& instruction_sets) {
  for (const std::string& set : instruction_sets) {
    fs::path build = file.parent_path() / set / file.filename();
    if (fs::exists(build)) return build;
  }
  return file;
}

}  // namespace

std::vector<std::string> supported_instruction_sets() {
  std::vector<std::string> sets{"baseline"};
#if defined(__x86_64__)
  // The level names need g++ 12 or clang 19; these features imply the rest on real processors.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return sets;
  }
  sets.emplace_back("x86-64-v3");
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    sets.emplace_back("x86-64-v4");
  }
#endif
  return sets;
}

std::vector<fs::path> plugin_folders(const std::vector<fs::path>& extra) {
  std::vector<fs::path> folders{library_folder() / "ordkit" / "plugins"};
  std::istringstream path(environment("ORDKIT_PLUGIN_PATH"));
  for (std::string folder; std::getline(path, folder, ':');) {
    // An empty entry must not stand for the working directory, as it does in PATH.
    if (!folder.empty()) folders.emplace_back(folder);
  }
  for (const fs::path& folder : extra) {
    if (!fs::is_directory(folder)) throw UsageError("no plugin folder at ", folder.string());
    folders.push_back(folder);
  }
  return folders;
}

Registry::Registry(const std::vector<fs::path>& folders, std::string_view instruction_set)
    : instruction_sets_(instruction_sets_up_to(
          instruction_set.empty() ? environment("ORDKIT_ISA") : std::string(instruction_set))) {
  for (const fs::path& folder : folders) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::path& file : fs::directory_iterator(fs::canonical(folder))) {
      if (file.extension() != ".so") continue;
      const auto [entry, added] = entries_.try_emplace(file.stem(), Entry{.file = file});
      if (!added && entry->second.file != file) {
        throw Error("two plugins are named ", quote(entry->first), ": ",
                    entry->second.file.string(), " and ", file.string(), "; rename or remove one");
      }
    }
  }
}

bool Registry::open(const Entry& entry) const {
  const std::scoped_lock lock(mutex_);
  if (entry.plugin || !entry.problem.empty()) return entry.plugin != nullptr;
  const fs::path build = best_build(entry.file, instruction_sets_);
  try {
    entry.plugin = std::make_shared<const Plugin>(open_plugin(build));
  } catch (const Error& failure) {
    entry.problem = concat(build.string(), " is skipped: ", failure.what());
  }
  return entry.plugin != nullptr;
}

std::shared_ptr<const Plugin> Registry::get(std::string_view name,
                                            std::optional<Kind> expected) const {
  if (const auto found = entries_.find(name); found != entries_.end()) {
    const Entry& entry = found->second;
    if (!open(entry)) throw Error(entry.problem);
    return entry.plugin;
  }
  std::vector<std::string> names;
  for (const auto& plugin : all()) {
    if (!expected || plugin->descriptor.kind == expected) names.push_back(plugin->descriptor.name);
  }
  const std::string unknown =
      unknown_name(expected ? name_of(*expected) : "component", name, names);
  throw UsageError(unknown, unknown.ends_with('?') ? "" : ".",
                   " If it is your own, name its folder with --plugin-dir");
}

bool Registry::has(std::string_view name) const {
  const auto found = entries_.find(name);
  return found != entries_.end() && open(found->second);
}

std::vector<std::shared_ptr<const Plugin>> Registry::all() const {
  std::vector<std::shared_ptr<const Plugin>> plugins;
  for (const auto& [name, entry] : entries_) {
    if (open(entry)) plugins.push_back(entry.plugin);
  }
  return plugins;
}

std::vector<std::string> Registry::problems(const std::vector<fs::path>& folders) const {
  std::vector<std::string> found;
  for (const auto& [name, entry] : entries_) {
    const auto holds_it = [&file = entry.file](const fs::path& folder) {
      return fs::exists(folder) && fs::equivalent(folder, file.parent_path());
    };
    if (std::ranges::any_of(folders, holds_it) && !open(entry)) {
      found.push_back(entry.problem);
    }
  }
  return found;
}

}  // namespace ordkit

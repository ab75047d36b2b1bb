// Finds plugins by name and loads each on first use. A library is never unloaded.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/abi.h"
#include "ordkit/host/descriptor.hpp"

namespace ordkit {

struct Plugin {
  Descriptor descriptor;
  std::filesystem::path path;  ///< The build that was opened.
  ordkit_plugin table{};
};

/// The instruction sets that this processor runs, from "baseline" up to "x86-64-v4".
std::vector<std::string> supported_instruction_sets();

/// The host's own folder, then those of ORDKIT_PLUGIN_PATH, then `extra`.
std::vector<std::filesystem::path> plugin_folders(
    const std::vector<std::filesystem::path>& extra = {});

/// Safe to use from many threads.
class Registry {
public:
  /// Lists the folders, and throws if two files have one name. `instruction_set` caps which builds
  /// are opened; by default ORDKIT_ISA does, or else the processor.
  explicit Registry(const std::vector<std::filesystem::path>& folders,
                    std::string_view instruction_set = {});

  /// Throws `UsageError` for an unknown name, and `Error` for a file that cannot be used.
  /// `expected` only narrows the names that are suggested.
  [[nodiscard]] std::shared_ptr<const Plugin> get(std::string_view name,
                                                  std::optional<Kind> expected = {}) const;

  /// Whether `get` would succeed.
  [[nodiscard]] bool has(std::string_view name) const;

  /// Loads everything. Files that cannot be used are left out.
  [[nodiscard]] std::vector<std::shared_ptr<const Plugin>> all() const;

  /// Why each unusable file in these folders is skipped.
  [[nodiscard]] std::vector<std::string> problems(
      const std::vector<std::filesystem::path>& folders) const;

private:
  struct Entry {
    std::filesystem::path file;
    mutable std::shared_ptr<const Plugin> plugin{};
    mutable std::string problem{};
  };

  /// Tries once, and leaves the plugin or the problem in the entry.
  bool open(const Entry& entry) const;

  std::vector<std::string> instruction_sets_;
  std::map<std::string, Entry, std::less<>> entries_;
  mutable std::mutex mutex_;
};

}  // namespace ordkit

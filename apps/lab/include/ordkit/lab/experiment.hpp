// Runs the comparisons that a JSON file describes. docs/experiments.md has the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

struct ExperimentOptions {
  std::filesystem::path output{};       ///< In place of the file's "output".
  std::optional<std::uint64_t> seed{};  ///< In place of the file's "seed".
  ReadOptions read{};                   ///< For data sets that do not give their own.
};

struct ExperimentOutcome {
  std::filesystem::path folder{};
  std::size_t fitted = 0;
  std::size_t reused = 0;
  std::vector<std::string> failures{};
  std::string summary{};  ///< JSON, if there are several data sets or seeds.
};

/// Checks the whole file and its data before the first fit. `on_comparison` gets each one's JSON,
/// unless it is one of several repeats.
ExperimentOutcome run_experiment(const std::filesystem::path& file,
                                 const ExperimentOptions& options, const Runtime& runtime,
                                 const Observer& observer,
                                 const std::function<void(std::string_view)>& on_comparison = {});

}  // namespace ordkit::lab

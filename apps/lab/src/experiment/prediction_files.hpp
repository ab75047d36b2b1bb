// The predictions/ folder of an experiment. It keeps a checksum of each file that it writes, so
// that a later run can tell them from whatever the user has put or changed there.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "ordkit/lab/compare.hpp"

namespace ordkit::lab {

class PredictionFiles {
public:
  /// Removes what earlier runs wrote, which would pass for this run's. No input is ever touched.
  PredictionFiles(std::filesystem::path folder, std::vector<std::filesystem::path> inputs);

  /// `name` is relative to the folder. Safe to call from many threads.
  void write(const std::filesystem::path& name, const Design& design,
             std::span<const FoldResult> results);

  /// Saves the checksums of all that has been written.
  void record();

private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> inputs_;
  std::mutex mutex_;
  std::map<std::string, std::string> checksums_;
};

}  // namespace ordkit::lab

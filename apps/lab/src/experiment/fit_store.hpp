// Keeps each finished fit's results on disk, and serves them only while nothing they came from has
// changed: the rows, the options, the spec, the host, and every plugin that was called.
#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "experiment/plan.hpp"

namespace ordkit::lab {

/// A checksum of each installed plugin and of the host's libraries, by name.
std::map<std::string, std::string> code_checksums(const Registry& registry);

class FitStore {
public:
  FitStore(std::filesystem::path folder, const Study& study,
           const std::map<std::string, std::string>& code, const Job& job);

  /// A stand-in for `run_fold`, safe to call from many threads.
  FoldResult get(const std::string& spec, std::size_t fold, const Context& context);

  [[nodiscard]] std::size_t fitted() const { return fitted_; }
  [[nodiscard]] std::size_t reused() const { return reused_; }

private:
  [[nodiscard]] std::filesystem::path file_for(const std::string& spec, std::size_t fold) const;
  [[nodiscard]] std::string code_fingerprint(const std::string& spec,
                                             const std::vector<std::string>& called) const;
  [[nodiscard]] std::optional<FoldResult> load(const std::filesystem::path& file,
                                               const std::string& spec) const;
  void save(const std::filesystem::path& file, const std::string& spec,
            const FoldResult& result) const;

  std::filesystem::path folder_;
  const Study& study_;
  const std::map<std::string, std::string>& code_;
  const Job& job_;
  std::string data_fingerprint_;
  std::atomic<std::size_t> fitted_ = 0;
  std::atomic<std::size_t> reused_ = 0;
};

}  // namespace ordkit::lab

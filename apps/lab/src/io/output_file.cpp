#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "io/files.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path, const std::vector<fs::path>& inputs)
    : name_(path.string()) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_.reset(std::fopen(path.c_str(), "wb"));
    if (!file_) throw_system_error("write", name_);
    return;
  }
  for (const fs::path& input : inputs) {
    if (fs::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored)) {
      throw UsageError(name_,
                       " is also an input, and writing would destroy it; choose another name");
    }
  }
  // Renaming would replace even a file that the user has made read-only.
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) throw_system_error("write", name_);

  target_ = fs::weakly_canonical(fs::absolute(path));  // Through a link, not over it.
  const fs::path temporary =
      target_.parent_path() / fmt::format(".ordkit-{:08x}.tmp", std::random_device{}());
  file_.reset(std::fopen(temporary.c_str(), "wbx"));
  if (!file_) throw_system_error("write", name_);
  temporary_ = temporary;
  if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw_system_error("write", name_);
  }
}

void OutputFile::commit() {
  const bool written =
      std::fflush(file_.get()) == 0 && (temporary_.empty() || fsync(fileno(file_.get())) == 0) &&
      std::fclose(file_.release()) == 0 &&
      (temporary_.empty() || std::rename(temporary_.c_str(), target_.c_str()) == 0);
  if (!written) throw_system_error("write", name_);
  temporary_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace ordkit::lab

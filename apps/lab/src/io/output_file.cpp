#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <optional>
#include <random>

#include "io/files.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {

namespace {

namespace fs = std::filesystem;

/// As /dev/stdout and /dev/fd/3 are, once their links are followed.
std::optional<int> descriptor_at(const fs::path& path) {
  std::error_code ignored;
  const std::string name = path.filename();
  int descriptor = 0;
  if (!fs::equivalent(path.parent_path(), "/proc/self/fd", ignored) ||
      std::from_chars(name.data(), name.data() + name.size(), descriptor).ec != std::errc()) {
    return std::nullopt;
  }
  return descriptor;
}

/// Where the links lead, whether a file is there yet or not. It stops at a descriptor.
fs::path follow_links(const fs::path& path) {
  constexpr int most_links = 40;
  fs::path target = fs::absolute(path);
  std::error_code ignored;
  for (int links = 0; !descriptor_at(target) && fs::is_symlink(target, ignored); ++links) {
    errno = ELOOP;
    if (links == most_links) throw_system_error("write", path.string());
    target = target.parent_path() / fs::read_symlink(target);
  }
  return target;
}

/// Only root may give a file away, but any member of its group can keep that.
void copy_ownership(const struct stat& old, int descriptor) {
  [[maybe_unused]] const bool kept = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                     fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  fchmod(descriptor, old.st_mode & ALLPERMS);
}

/// Until then, a crash could undo a rename. Not every folder can be read or synced.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, const std::vector<fs::path>& inputs)
    : name_(path.string()), target_(follow_links(path)) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  const bool is_stream = exists && !S_ISREG(old.st_mode);
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (!is_stream && fs::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored)) {
      throw UsageError(name_,
                       " is also an input, and writing would destroy it; choose another name");
    }
  }
  if (const auto descriptor = descriptor_at(target_); descriptor || is_stream) {
    // Opened again, a descriptor's file would lose its position, and what the shell put there.
    file_.reset(descriptor ? fdopen(dup(*descriptor), "wb") : std::fopen(path.c_str(), "wb"));
    if (!file_) throw_system_error("write", name_);
    return;
  }
  // Renaming would replace even a file that the user has made read-only.
  if (exists && access(path.c_str(), W_OK) != 0) throw_system_error("write", name_);

  const fs::path temporary =
      target_.parent_path() / fmt::format(".ordkit-{:08x}.tmp", std::random_device{}());
  file_.reset(std::fopen(temporary.c_str(), "wbx"));
  if (!file_) throw_system_error("write", name_);
  temporary_ = temporary;
  if (exists) copy_ownership(old, fileno(file_.get()));
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      (temporary_.empty() && std::fflush(file_.get()) != 0)) {
    throw_system_error("write", name_);
  }
}

void OutputFile::commit() {
  const bool written =
      std::fflush(file_.get()) == 0 && (temporary_.empty() || fsync(fileno(file_.get())) == 0) &&
      std::fclose(file_.release()) == 0 &&
      (temporary_.empty() || std::rename(temporary_.c_str(), target_.c_str()) == 0);
  if (!written) throw_system_error("write", name_);
  if (!temporary_.empty()) sync_folder(target_.parent_path());
  temporary_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace ordkit::lab

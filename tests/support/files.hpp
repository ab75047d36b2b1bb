// Scratch folders, the public data sets, and other programs.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ordkit::test {

class Scratch {
public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }
  /// Gives the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::vector<std::string> names() const;

private:
  std::filesystem::path path_;
};

std::string read(const std::filesystem::path& path);

/// The folder of public data, if it is there. Under CI=true, its absence fails the test.
std::optional<std::filesystem::path> public_data();

struct Outcome {
  int status = 0;  ///< 128 + the signal, if one ended it.
  std::string out;
  std::string err;
};

class Process {
public:
  explicit Process(std::vector<std::string> words, const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(int signal) const;
  [[nodiscard]] std::string err_so_far() const { return read(streams_ / "err"); }
  Outcome wait();

private:
  Scratch streams_;
  pid_t id_ = 0;
};

/// The built command, then `arguments`.
std::vector<std::string> command(std::vector<std::string> arguments);
Outcome run_ordkit(std::vector<std::string> arguments, const std::string& input = "");

}  // namespace ordkit::test

#include "support/files.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <utility>

namespace ordkit::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "ordkit-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const fs::path& file : fs::directory_iterator(path_)) found.push_back(file.filename());
  std::ranges::sort(found);
  return found;
}

std::string read(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::optional<fs::path> public_data() {
  // NOLINTBEGIN(concurrency-mt-unsafe): no test sets a variable
  const char* const named = std::getenv("ORDKIT_DATA");
  const char* const in_ci = std::getenv("CI");
  // NOLINTEND(concurrency-mt-unsafe)
  fs::path folder = named != nullptr ? named : ORDKIT_TEST_SOURCES "/../../shared/data";
  if (fs::exists(folder / "bestiary")) return folder;
  if (in_ci != nullptr && std::string(in_ci) == "true") {
    ADD_FAILURE() << "no public data in " << folder;
  }
  return std::nullopt;
}

Process::Process(std::vector<std::string> words, const std::string& input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams_.write("in", input).c_str(),
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("err", "").c_str(),
                                   O_WRONLY, 0);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  const int failure = posix_spawnp(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot start " + words[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const { kill(id_, signal); }

Outcome Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read(streams_ / "out"),
          .err = read(streams_ / "err")};
}

std::vector<std::string> command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), ORDKIT_TEST_BUILD "/../bin/ordkit");
  return arguments;
}

Outcome run_ordkit(std::vector<std::string> arguments, const std::string& input) {
  return Process(command(std::move(arguments)), input).wait();
}

}  // namespace ordkit::test

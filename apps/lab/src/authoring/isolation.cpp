#include "authoring/isolation.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "io/files.hpp"
#include "ordkit/error.hpp"

namespace ordkit::lab {
namespace {

constexpr unsigned time_limit_seconds = 300;

[[noreturn]] void run_child(const std::function<void()>& body, int pipe) {
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, SIG_DFL));
  alarm(time_limit_seconds);
  std::string failure;
  const ordkit_status status = abi::guard(abi::sink_into(failure), body);
  if (status == ORDKIT_CANCELLED) failure = "it stopped as if cancelled, though nobody asked";
  const bool sent = write(pipe, failure.data(), failure.size()) == std::ssize(failure);
  std::_Exit(sent && status == ORDKIT_OK ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace

std::string run_isolated(const std::function<void()>& body,
                         const std::function<bool()>& cancelled) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw_system_error("start", "a check");
  const InputFile from_child(fdopen(ends[0], "rb"), std::fclose);
  const pid_t child = from_child ? fork() : -1;
  if (child == 0) run_child(body, ends[1]);
  close(ends[1]);
  if (child < 0) throw_system_error("start", "a check");

  std::string failure;
  try {
    failure = read_rest(from_child.get(), "a check's result");
  } catch (const Cancelled&) {
    kill(child, SIGKILL);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (cancelled && cancelled()) throw Cancelled();

  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    return concat("it had not finished after ", time_limit_seconds, " seconds");
  }
  if (WIFSIGNALED(status)) return concat("it crashed: ", sigdescr_np(WTERMSIG(status)));
  return failure.empty() && WEXITSTATUS(status) != EXIT_SUCCESS ? "it ended the process" : failure;
}

}  // namespace ordkit::lab

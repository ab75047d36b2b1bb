#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "ordkit/lab/output.hpp"

namespace ordkit::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<int> caught_signal =
    0;  // NOLINT(*-non-const-global-variables): a handler has no other way

void write_error_stream(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), next_draw_(Clock::now() + 300ms) {}

Observer Console::observer() {
  Observer observer{
      .message =
          [this](const Message& message) {
            tell((message.severity == Severity::warning ? "warning: " : "note: ") + message.text);
          },
      .cancelled = [] { return caught_signal != 0; }};
  if (!quiet_ && isatty(STDERR_FILENO) != 0) {
    observer.progress = [this](std::string_view stage, double done) { show_progress(stage, done); };
  }
  return observer;
}

void Console::print(std::string_view text) {
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EINTR || caught_signal != 0) throw Cancelled();
  throw Error("cannot write the output: ", std::generic_category().message(errno));
}

void Console::tell(std::string_view text) {
  if (quiet_) return;
  clear_progress();
  write_error_stream(lab::printable(text) + '\n');
}

void Console::error(std::string_view text) {
  clear_progress();
  write_error_stream(concat("ordkit: ", lab::printable(text), "\n"));
}

void Console::show_progress(std::string_view stage, double done) {
  if (Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + 100ms;
  constexpr std::size_t width = 24;
  const std::string bar(static_cast<std::size_t>(done * width), '#');
  write_error_stream(fmt::format("\r[{:.<{}}] {:3.0f}%  {:.44}\x1b[K", bar, width, 100 * done,
                                 lab::printable(stage)));
  progress_shown_ = true;
}

void Console::clear_progress() {
  if (progress_shown_) write_error_stream("\r\x1b[K");
  progress_shown_ = false;
}

void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    // Without SA_RESTART, a read that is waiting for input ends too. A second Ctrl-C kills at once,
    // but a closed terminal or pipe signals twice by itself.
    action.sa_handler = [](int caught) { caught_signal = caught; };
    action.sa_flags = signal == SIGINT || signal == SIGTERM ? static_cast<int>(SA_RESETHAND) : 0;
    sigaction(signal, &action, nullptr);
  }
  // A file size limit then fails the write, as a full disk does.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

void exit_if_signalled() {
  const int signal = caught_signal;
  if (signal == 0) return;
  if (signal != SIGPIPE) Console(false).error("cancelled");
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace ordkit::cli

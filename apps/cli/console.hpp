// The terminal: results on standard output; messages and progress on standard error; Ctrl-C.
#pragma once

#include <chrono>
#include <string_view>

#include "ordkit/host/runtime.hpp"

namespace ordkit::cli {

class Console {
public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_progress(); }

  /// It refers to this console.
  Observer observer();

  /// Throws if the text cannot be written.
  void print(std::string_view text);
  /// A line on standard error, unless the console is quiet.
  void tell(std::string_view text);
  void error(std::string_view text);

private:
  using Clock = std::chrono::steady_clock;

  void show_progress(std::string_view stage, double done);
  void clear_progress();

  bool quiet_;
  bool progress_shown_ = false;
  Clock::time_point next_draw_;
};

/// Makes Ctrl-C, a closed terminal and a closed pipe cancel the work, so that temporary files are
/// removed.
void catch_signals();
/// Ends the process by the signal that cancelled it, if one did, as a shell expects.
void exit_if_signalled();

}  // namespace ordkit::cli

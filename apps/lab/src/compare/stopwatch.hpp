// Wall-clock seconds.
#pragma once

#include <chrono>
#include <utility>

namespace ordkit::lab {

class Stopwatch {
public:
  /// Since the last lap, or the start.
  double lap() {
    const auto before = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(start_ - before).count();
  }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ordkit::lab

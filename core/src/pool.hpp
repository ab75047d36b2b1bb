// The thread pool. oneTBB stays behind it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace ordkit {

class Pool {
public:
  explicit Pool(std::size_t threads);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  [[nodiscard]] std::size_t threads() const { return threads_; }

  /// Starts tasks in index order, and no more once one returns false. Calls may nest.
  void run(std::size_t count, const std::function<bool(std::size_t)>& task);

private:
  struct Arena;

  std::size_t threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace ordkit

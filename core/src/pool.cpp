#include "pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "cpu_quota.hpp"

namespace ordkit {
namespace {

std::size_t usable_threads(std::size_t wanted) {
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  return std::min(wanted == 0 ? cpu_quota().value_or(cores) : wanted, cores);
}

/// A forked child has none of oneTBB's workers, and never replaces them. So idle ones are sent home
/// before a fork, and both processes start their own when they next need them.
class Workers {
public:
  /// Never destroyed, since a pool may outlive any static object.
  static Workers& of_process() {
    static auto* const workers = new Workers;
    return *workers;
  }

  void enlist(tbb::task_arena* arena) {
    const std::scoped_lock lock(arenas_mutex_);
    arenas_.insert(arena);
  }
  void discharge(tbb::task_arena* arena) {
    const std::scoped_lock lock(arenas_mutex_);
    arenas_.erase(arena);
  }
  [[nodiscard]] std::shared_lock<std::shared_mutex> keep() { return std::shared_lock(in_use_); }

private:
  Workers() {
    const auto unlock = [] { of_process().arenas_mutex_.unlock(); };
    pthread_atfork([] { of_process().before_fork(); }, unlock, unlock);
  }

  void before_fork() {
    arenas_mutex_.lock();
    const std::unique_lock idle(in_use_, std::try_to_lock);
    if (!idle) return;
    for (tbb::task_arena* arena : arenas_) arena->terminate();
    tbb::task_scheduler_handle scheduler{tbb::attach{}};
    tbb::finalize(scheduler, std::nothrow);
  }

  std::mutex arenas_mutex_;
  std::set<tbb::task_arena*> arenas_;
  std::shared_mutex in_use_;
};

}  // namespace

struct Pool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Pool::Pool(std::size_t threads)
    : threads_(usable_threads(threads)),
      arena_(std::make_unique<Arena>(static_cast<int>(threads_))) {
  Workers::of_process().enlist(arena_.get());
}

Pool::~Pool() { Workers::of_process().discharge(arena_.get()); }

void Pool::run(std::size_t count, const std::function<bool(std::size_t)>& task) {
  // Each thread pulls indices from one counter. With a TBB task per index, a thread that waits for
  // an inner loop would start one outer task after another, and hold the memory of them all.
  std::atomic<std::size_t> next = 0;
  const auto pull = [&](std::size_t /*thread*/) {
    for (std::size_t index = next++; index < count; index = next++) {
      if (!task(index)) next = count;
    }
  };
  const std::size_t pullers = std::min(count, threads_);
  if (pullers <= 1) {
    pull(0);
    return;
  }
  const auto in_use = Workers::of_process().keep();
  arena_->execute(
      [&] { tbb::parallel_for(std::size_t{0}, pullers, pull, tbb::simple_partitioner()); });
}

}  // namespace ordkit

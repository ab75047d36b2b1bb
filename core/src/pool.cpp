#include "pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace ordkit {
namespace {

std::size_t usable_threads(std::size_t wanted) {
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  return wanted == 0 ? cores : std::min(wanted, cores);
}

}  // namespace

struct Pool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Pool::Pool(std::size_t threads)
    : threads_(usable_threads(threads)),
      arena_(std::make_unique<Arena>(static_cast<int>(threads_))) {}

Pool::~Pool() = default;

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
  arena_->execute(
      [&] { tbb::parallel_for(std::size_t{0}, pullers, pull, tbb::simple_partitioner()); });
}

}  // namespace ordkit

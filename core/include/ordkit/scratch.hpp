// Working memory for prediction, which a thread takes from the heap once and then reuses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <vector>

namespace ordkit {

inline std::pmr::memory_resource& scratch_pool() {
#ifdef __SANITIZE_ADDRESS__
  return *std::pmr::new_delete_resource();  // A pool would hide overruns.
#else
  thread_local std::pmr::unsynchronized_pool_resource pool(
      {.max_blocks_per_chunk = 4, .largest_required_pool_block = 1U << 19U},
      std::pmr::new_delete_resource());
  return pool;
#endif
}

/// Gives whole cache lines.
template <class T>
class ScratchAllocator {
public:
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name

  ScratchAllocator() = default;
  template <class U>
  explicit ScratchAllocator(const ScratchAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(scratch_pool().allocate(bytes(count), line));
  }
  void deallocate(T* items, std::size_t count) {
    scratch_pool().deallocate(items, bytes(count), line);
  }
  bool operator==(const ScratchAllocator&) const = default;

private:
  static constexpr std::size_t line = 64;

  // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may be a pointer
  static std::size_t bytes(std::size_t count) { return (count * sizeof(T) / line + 1) * line; }
};

/// For local variables only: the thread that makes one must be the one to resize and destroy it.
template <class T>
using ScratchVector = std::vector<T, ScratchAllocator<T>>;

}  // namespace ordkit

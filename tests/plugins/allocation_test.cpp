// A program of its own, because it replaces operator new.
#include <atomic>
#include <cstdlib>
#include <new>

#include "support/host.hpp"
#include "support/rows.hpp"

namespace {
std::atomic<std::size_t> allocations = 0;  // NOLINT(*-non-const-global-variables)
}  // namespace

// NOLINTBEGIN(*-no-malloc)
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto unit = static_cast<std::size_t>(alignment);
  if (void* memory = std::aligned_alloc(unit, (size / unit + 1) * unit)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size) {
  return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
// NOLINTEND(*-no-malloc)

namespace ordkit::test {
namespace {

TEST(Networks, TheTrainingLoopAllocatesNothing) {
  const Rows rows = synthetic(400, 5, 4);
  const auto count = [&](int batch) {
    const std::size_t before = allocations;
    fit_component<OrdinalModel>(concat("coral(hidden=[300,200],epochs=3,batch=", batch, ")"),
                                rows.data(), context());
    return allocations - before;
  };
  count(64);  // Loads the plugin.
  const std::size_t few_steps = count(64);
  ASSERT_GT(few_steps, 0);
  // This is 250 more steps. The numbers in the report may take a few more strings.
  EXPECT_LT(count(4), few_steps + 20);
}

}  // namespace
}  // namespace ordkit::test

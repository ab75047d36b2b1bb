#include "frame/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace ordkit::lab {
namespace {

void advise(std::span<const double> cells, int advice) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const auto bytes = std::as_bytes(cells);
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
  if (bytes.size() < skipped + page) return;
  madvise(const_cast<std::byte*>(bytes.data()) + skipped, (bytes.size() - skipped) / page * page,
          advice);
}

}  // namespace

void reserve_cells(std::vector<double>& cells, std::size_t count) {
  constexpr std::size_t huge_page = 1U << 18U;
  cells.reserve(count);
  if (count >= 2 * huge_page) advise({cells.data(), count}, MADV_HUGEPAGE);
}

void discard_cells(std::span<const double> cells) { advise(cells, MADV_DONTNEED); }

}  // namespace ordkit::lab

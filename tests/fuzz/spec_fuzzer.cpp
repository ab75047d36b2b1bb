// The spec parser. Whatever it accepts must read back from its own text.
#include <cstdlib>

#include "fuzz/host.hpp"
#include "ordkit/host/spec.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace ordkit;
  return fuzz::feed(bytes, size, [](std::string_view text, const Job& job) {
    const Spec spec = resolve_spec(text, Kind::model, job.registry());
    static_cast<void>(spec.description_json());
    try {
      if (resolve_spec(spec.text(), Kind::model, job.registry()).text() == spec.text()) return;
    } catch (const Error&) {
      std::abort();
    }
    std::abort();
  });
}

// What the readers of packed formats share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <string_view>
#include <utility>

#include "ordkit/error.hpp"
#include "ordkit/lab/limits.hpp"

namespace ordkit::lab {

/// Throws if so few bytes of the file have given so many.
inline void limit_unpacking(std::uintmax_t unpacked, std::uintmax_t packed,
                            std::string_view source) {
  if (unpacked <= std::max<std::uintmax_t>(always_unpacked_bytes, max_packing_ratio * packed)) {
    return;
  }
  throw Error(source, " unpacks to over ", always_unpacked_bytes >> 20U, " MB and over ",
              max_packing_ratio,
              " times its size, which is the limit; if it is a real table, give it as plain CSV");
}

[[noreturn]] inline void refuse_damaged(std::string_view source, std::string_view cause) {
  throw Error(source, " is damaged or cut short (", cause, "); save or copy it again");
}

/// Carries an exception past a C library.
class CallbackFailure {
public:
  /// False if this or an earlier call threw.
  template <class Body>
  bool survives(const Body& body) noexcept {
    try {
      if (!failure_) body();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

private:
  std::exception_ptr failure_;
};

}  // namespace ordkit::lab

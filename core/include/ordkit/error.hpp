// Errors in C++, and how they turn into statuses at the boundary and back.
#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ordkit/abi.h"
#include "ordkit/text.hpp"

namespace ordkit {

/// A failure, worded for the user: `throw Error("needs ", 2, " rows")`.
class Error : public std::runtime_error {
public:
  template <Printable... Parts>
  explicit Error(const Parts&... parts) : std::runtime_error(concat(parts...)) {}
};

/// The user asked to stop. It is no `Error`, so code that survives failures lets it through.
class Cancelled : public std::exception {
public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

namespace abi {

inline void write(ordkit_sink sink, std::string_view bytes) {
  if (sink.write(sink.target, bytes.data(), bytes.size()) != ORDKIT_OK) throw std::bad_alloc();
}

inline ordkit_sink sink_into(std::string& text) {
  const auto take = [](void* target, const void* bytes, size_t count) noexcept -> ordkit_status {
    try {
      append_bytes(*static_cast<std::string*>(target), bytes, count);
      return ORDKIT_OK;
    } catch (...) {
      return ORDKIT_FAILED;
    }
  };
  return {.target = &text, .write = take};
}

/// Runs `body` for a C caller: what it throws becomes a status and a message.
template <class Body>
ordkit_status guard(ordkit_sink error, const Body& body) noexcept {
  const auto fail = [&](std::string_view message) {
    error.write(error.target, message.data(), message.size());
    return ORDKIT_FAILED;
  };
  try {
    body();
    return ORDKIT_OK;
  } catch (const Cancelled&) {
    return ORDKIT_CANCELLED;
  } catch (const std::bad_alloc&) {
    return fail("out of memory");
  } catch (const std::exception& failure) {
    return fail(failure.what());
  } catch (...) {
    return fail("threw something that is not a std::exception");
  }
}

/// The reverse of `guard`: calls `function(error)` and throws what its status stands for.
template <class Function>
void call(const Function& function) {
  std::string message;
  const ordkit_status status = function(sink_into(message));
  if (status == ORDKIT_CANCELLED) throw Cancelled();
  if (status != ORDKIT_OK) throw Error(message.empty() ? "failed without a message" : message);
}

}  // namespace abi
}  // namespace ordkit

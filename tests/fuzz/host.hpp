// What the fuzz targets share. Any `Error` is a proper refusal; all else is a fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ordkit/host/runtime.hpp"

namespace ordkit::fuzz {

template <class Body>
int feed(const std::uint8_t* bytes, std::size_t size, const Body& body) {
  static const Runtime runtime({.threads = 1});
  try {
    body(std::string_view(reinterpret_cast<const char*>(bytes), size), Job(runtime));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}

}  // namespace ordkit::fuzz

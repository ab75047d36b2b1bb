// Reads structs that another version of ordkit may have laid out.
#pragma once

#include <algorithm>
#include <cstring>

#include "ordkit/abi.h"

namespace ordkit::abi {

/// The struct as this version knows it: the fields that `given->size` covers, and 0 in the rest.
/// Whatever crosses the boundary with a `size` is read through this.
template <class Struct>
Struct current(const Struct* given) {
  Struct copy{};
  std::memcpy(&copy, given, std::min(given->size, sizeof copy));
  copy.size = sizeof copy;
  return copy;
}

/// What a plugin's table or the host offers under `name`, or null.
template <class Extension, class Provider>
const Extension* find_extension(const Provider* provider, const char* name) {
  const auto get = current(provider).get_extension;
  return get == nullptr ? nullptr : static_cast<const Extension*>(get(name));
}

}  // namespace ordkit::abi

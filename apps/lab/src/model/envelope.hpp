// The outside of a model file: what it is, its format version, and a checksum.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ordkit::lab {

inline constexpr std::string_view model_magic{"ordkit\x1a\0", 8};
inline constexpr std::uint32_t model_format = 2;

std::string seal(std::string contents, std::uint32_t format = model_format);

struct Unsealed {
  std::uint32_t format = 0;
  std::string_view contents{};
};

/// Throws if the file is no model, is newer, or is not as it was written.
Unsealed unseal(std::string_view file);

}  // namespace ordkit::lab

// Tells a file's format by its first bytes, whatever its name.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/input.hpp"

namespace ordkit::lab {

enum class Format : std::uint8_t {
  text,
  gzip,
  workbook,
  stata,
  spss,
  spss_portable,
  sas,
  sas_transport
};

/// Throws, with a way that works, for a format that ordkit knows of and does not read.
Format format_of(const Input& input, std::string_view encoding);

}  // namespace ordkit::lab

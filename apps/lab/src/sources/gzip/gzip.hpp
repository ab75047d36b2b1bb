#pragma once

#include "io/input.hpp"
#include "ordkit/context.hpp"

namespace ordkit::lab {

/// To a temporary file, so that it may hold any format, and damage shows before any row is used.
Input unpack_gzip(Input packed, const Context& context);

}  // namespace ordkit::lab

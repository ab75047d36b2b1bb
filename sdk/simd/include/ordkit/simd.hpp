// Vectors as wide as the build's instruction set. Link ordkit::simd.
#pragma once

// IWYU pragma: begin_exports
#include "ordkit/simd/functions.hpp"
#include "ordkit/simd/real.hpp"
#include "ordkit/simd/tile.hpp"
// IWYU pragma: end_exports

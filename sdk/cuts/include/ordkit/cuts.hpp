// Everything for a mapper that searches for its cuts. Link ordkit::cuts.
#pragma once

// IWYU pragma: begin_exports
#include "ordkit/cuts/grid.hpp"
#include "ordkit/cuts/mapper.hpp"
#include "ordkit/sdk.hpp"
// IWYU pragma: end_exports

// Everything for a strategy that tunes other models. Link ordkit::search.
#pragma once

// IWYU pragma: begin_exports
#include "ordkit/sdk.hpp"
#include "ordkit/search/model.hpp"
#include "ordkit/search/tpe.hpp"
// IWYU pragma: end_exports

// Everything for a method that is made of trees. Link ordkit::trees.
#pragma once

// IWYU pragma: begin_exports
#include "ordkit/sdk.hpp"
#include "ordkit/trees/booster.hpp"
#include "ordkit/trees/forests.hpp"
#include "ordkit/trees/model.hpp"
// IWYU pragma: end_exports

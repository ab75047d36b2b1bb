// Everything for a method that is a network's head. Link ordkit::neural.
#pragma once

// IWYU pragma: begin_exports
#include "ordkit/neural/head.hpp"
#include "ordkit/neural/losses.hpp"
#include "ordkit/neural/model.hpp"
#include "ordkit/sdk.hpp"
// IWYU pragma: end_exports

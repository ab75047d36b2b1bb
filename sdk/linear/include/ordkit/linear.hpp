// Everything for a cumulative link model or its like. Link ordkit::linear.
#pragma once

// IWYU pragma: begin_exports
#include "ordkit/linear/cumulative.hpp"
#include "ordkit/linear/distributions.hpp"
#include "ordkit/linear/hypotheses.hpp"
#include "ordkit/linear/interval.hpp"
#include "ordkit/linear/model.hpp"
#include "ordkit/linear/summary.hpp"
#include "ordkit/sdk.hpp"
// IWYU pragma: end_exports

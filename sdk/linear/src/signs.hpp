// Monotone columns, whose slopes must have their signs.
#pragma once

#include "ordkit/linear/design.hpp"

namespace ordkit::linear {

/// Takes out of the design's layout the slopes that the best fit with those signs holds at 0, so
/// that a free fit of the rest is that fit. Gives their names.
std::vector<std::string> drop_contrary_slopes(Design& design, Link link, double l2,
                                              const Context& context);

}  // namespace ordkit::linear

// What an experiment's comparisons say together: means over seeds, and ranks over data sets.
#pragma once

#include <span>
#include <string>

#include "ordkit/host/json.hpp"

namespace ordkit::lab {

/// The first metric's summary, with those of the rest as "other_metrics". docs/experiments.md lists
/// the keys.
Json summarise(const Json& comparisons, std::span<const std::string> metrics, std::size_t repeats);

}  // namespace ordkit::lab

// What an experiment's comparisons say together: means over seeds, and ranks over data sets.
#pragma once

#include "experiment/plan.hpp"

namespace ordkit::lab {

/// The first metric's summary, with those of the rest as "other_metrics". docs/experiments.md lists
/// the keys.
Json summarise(Json comparisons, const Plan& plan);

}  // namespace ordkit::lab

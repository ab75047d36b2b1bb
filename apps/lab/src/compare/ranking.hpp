// Orders scored models, and says which of the gaps between them could be noise.
#pragma once

#include <string>
#include <vector>

#include "compare/resampling.hpp"
#include "ordkit/host/json.hpp"

namespace ordkit::lab {

struct Entrant {
  Json json;                       ///< Has "spec", and "metrics" unless it failed.
  std::vector<double> replicates;  ///< Of the ranking metric.
};

/// Adds "rank", "margin" and "behind" to each entrant that has the metric. Gives the verdict.
std::string rank(std::vector<Entrant>& entrants, const Criterion& criterion,
                 const Resampling& resampling);

}  // namespace ordkit::lab

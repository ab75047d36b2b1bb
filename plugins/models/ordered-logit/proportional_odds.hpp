// Tests, for each term, whether it has the same slopes at every cut.
//
// Neighbouring levels are pooled until each has rows enough for the term. Proportional odds hold on
// the coarser scale if they hold on the finer, and there the test keeps its size.
#pragma once

#include <cstdint>

#include "ordkit/linear.hpp"

namespace ordkit::linear {

enum class When : std::uint8_t { if_quick, always, never };

struct TestedFit {
  const Fit& fit;  ///< With a covariance.
  Link link;
  const std::optional<Clusters>& clusters;
  TestRule rule;
  const Context& context;
};

void report_proportional_odds(const TestedFit& tested, When when, Report& report);

}  // namespace ordkit::linear

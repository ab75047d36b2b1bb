// Brant's (1990) test of proportional odds: fit a binary logit at each cut, and test by Wald
// whether they all have the same slopes.
#pragma once

#include <optional>
#include <vector>

#include "newton.hpp"

namespace ordkit::logit {

struct ChiSquare {
  double statistic = 0;
  Index degrees = 0;

  [[nodiscard]] double p() const;
};

struct Brant {
  Index cuts = 0;  ///< Those whose binary logit has a maximum, and so are compared.
  ChiSquare overall{};
  std::vector<ChiSquare> by_column{};
};

/// Nothing if fewer than two cuts can be compared.
std::optional<Brant> brant_test(const DesignMatrix& design, const Point& fitted,
                                const Context& context);

}  // namespace ordkit::logit

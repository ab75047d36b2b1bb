// The distribution F of a cumulative link model, computed stably in both tails.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ordkit/sdk/parameters.hpp"

namespace ordkit::linear {

enum class Link : std::uint8_t { logit, probit, cloglog, loglog, cauchit };

inline Parameter& declare_link(Parameters& parameters, Link& link) {
  return parameters.choice("link", link, {"logit", "probit", "cloglog", "loglog", "cauchit"},
                           "The inverse of F");
}

/// F and 1 - F at a point, each to full precision.
struct Tails {
  static Tails at(Link link, double x);

  /// The probability between this point and a higher one.
  [[nodiscard]] double up_to(const Tails& upper) const {
    return std::max(above < below ? above - upper.above : upper.below - below, 0.0);
  }

  double below;
  double above;
};

/// log(F(upper) - F(lower)). Either bound may be infinite.
double log_probability_between(Link link, double lower, double upper);

/// The density f = F' at a point.
struct Density {
  Density(Link link, double x);

  double log = 0;
  double slope = 0;  ///< f' / f
  double bend = 0;   ///< f'' / f
};

/// Roughly F^-1(p), to start from.
double rough_quantile(Link link, double p);

}  // namespace ordkit::linear

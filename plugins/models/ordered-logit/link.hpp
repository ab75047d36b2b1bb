// The distribution F in P(y <= k) = F(theta_k - w.x), computed stably in both tails.
#pragma once

#include <cstdint>
#include <limits>

#include "algebra.hpp"

namespace ordkit::logit {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

enum class Link : std::uint8_t { logit, probit, cloglog };

/// F(upper) - F(lower). Either bound may be infinite.
double probability_between(Link link, double lower, double upper);

/// Roughly F^-1(p), to start from.
double rough_quantile(Link link, double p);

/// For rows of one level: log(F(upper - eta) - F(lower - eta)), its derivatives by the two cuts,
/// and its second derivatives with the sign changed.
struct RowTerms {
  RowTerms(Link link, double lower, double upper, const RowValues& eta);

  RowValues log_p, by_upper, by_lower, upper_upper, lower_lower, upper_lower;

private:
  void add_logistic_side(const RowValues& distance, double sign, RowValues& slope,
                         RowValues& curvature);
};

}  // namespace ordkit::logit

#include "ordkit/linear/link.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace ordkit::linear {
namespace {

using std::numbers::pi;

/// The link of the variable with its sign changed.
Link mirrored(Link link) {
  if (link == Link::cloglog) return Link::loglog;
  return link == Link::loglog ? Link::cloglog : link;
}

double log_normal_cdf(double x) {
  if (x > -35) return std::log(std::erfc(-x / std::numbers::sqrt2) / 2);
  // Mills' ratio, where erfc would underflow.
  const double r = 1 / (x * x);
  return Density(Link::probit, x).log - std::log(-x) + std::log1p(r * (-1 + r * (3 - 15 * r)));
}

double log_cdf(Link link, double x) {
  switch (link) {
    case Link::logit: return std::min(x, 0.0) - std::log1p(std::exp(-std::abs(x)));
    case Link::probit: return log_normal_cdf(x);
    case Link::cloglog: return x < -36 ? x : std::log(-std::expm1(-std::exp(x)));
    case Link::loglog: return -std::exp(-x);
    case Link::cauchit: return std::log(std::atan2(1, -x) / pi);
  }
  return 0;
}

}  // namespace

/// Works from whichever tail is small, so that nothing is subtracted from 1.
double log_probability_between(Link link, double lower, double upper) {
  if (lower > 0 && upper > 0) return log_probability_between(mirrored(link), -upper, -lower);
  const double more = log_cdf(link, upper);
  const double less = log_cdf(link, lower);
  return more > less ? more + std::log(-std::expm1(less - more))
                     : -std::numeric_limits<double>::infinity();
}

Tails Tails::at(Link link, double x) {
  const double outer = link == Link::logit
                           ? 1 / (1 + std::exp(std::abs(x)))
                           : std::exp(log_cdf(x > 0 ? mirrored(link) : link, -std::abs(x)));
  return x > 0 ? Tails{1 - outer, outer} : Tails{outer, 1 - outer};
}

Density::Density(Link link, double x) {
  constexpr double log_root_two_pi = 0.91893853320467274;
  if (link == Link::logit) {
    log = -std::abs(x) - 2 * std::log1p(std::exp(-std::abs(x)));
    slope = -std::tanh(x / 2);
    bend = (3 * slope * slope - 1) / 2;
  } else if (link == Link::probit) {
    log = -x * x / 2 - log_root_two_pi;
    slope = -x;
    bend = x * x - 1;
  } else if (link == Link::cauchit) {
    log = -std::log(pi * (1 + x * x));
    slope = -2 * x / (1 + x * x);
    bend = 2 * slope * slope - 2 / (1 + x * x);
  } else {
    const double sign = link == Link::cloglog ? 1 : -1;
    const double power = std::exp(sign * x);
    log = sign * x - power;
    slope = sign * (1 - power);
    bend = slope * slope - power;
  }
}

double rough_quantile(Link link, double p) {
  if (link == Link::cloglog) return std::log(-std::log1p(-p));
  if (link == Link::loglog) return -std::log(-std::log(p));
  if (link == Link::cauchit) return std::tan(pi * (p - 0.5));
  return std::log(p / (1 - p)) / (link == Link::probit ? 1.7 : 1);
}

}  // namespace ordkit::linear

#include "ordkit/linear/interval.hpp"

#include <cmath>

#include "ordkit/linear/inputs.hpp"

namespace ordkit::linear {

IntervalDerivatives::IntervalDerivatives(Link link, const CutPair& interval, bool with_third) {
  const auto& [upper, lower, has_one_width] = interval;
  const Index rows = std::max(upper.size(), lower.size());
  for (RowValues* values :
       {&log_p, &by_upper, &by_lower, &upper_upper, &lower_lower, &upper_lower}) {
    values->setZero(rows);
  }
  curvature_by_upper.setZero(with_third ? rows : 0);
  curvature_by_lower.setZero(with_third ? rows : 0);
  if (link == Link::logit) {
    fill_logistic(interval, with_third);
    return;
  }
  for (Index i = 0; i < rows; ++i) {
    fill_row(link, i, lower.size() > 0 ? lower[i] : -infinity,
             upper.size() > 0 ? upper[i] : infinity, with_third);
  }
}

/// F(a) - F(b) = F(a) F(-b) (1 - e^(b - a)). The factors share one logarithm.
void IntervalDerivatives::fill_logistic(const CutPair& interval, bool with_third) {
  const auto& [upper, lower, has_one_width] = interval;
  RowValues factors = RowValues::Ones(log_p.size());
  if (upper.size() > 0 && lower.size() > 0) {
    if (has_one_width) {
      factors.setConstant(-std::expm1(lower[0] - upper[0]));
      by_upper.setConstant(1 / std::expm1(upper[0] - lower[0]));
    } else {
      const RowValues ratio = (lower - upper).max(-300).exp();
      factors = 1 - ratio;
      by_upper = ratio / factors;
    }
    by_lower = -by_upper;
    upper_upper = lower_lower = by_upper * (1 + by_upper);
    upper_lower = -upper_upper;
  }
  const auto add_side = [&](const RowValues& distance, double sign, RowValues& slope,
                            RowValues& curvature, RowValues& third) {
    const RowValues small = (-distance.abs()).max(-300).exp();
    const RowValues large = 1 / (1 + small);
    const RowValues beyond = large * (distance > 0).select(small, 1);
    log_p += distance.min(0);
    factors *= large;
    slope += sign * beyond;
    curvature += small * large * large;
    if (with_third) third = sign * small * large * large * (2 * beyond - 1);
  };
  if (upper.size() > 0) add_side(upper, 1, by_upper, upper_upper, curvature_by_upper);
  if (lower.size() > 0) add_side(-lower, -1, by_lower, lower_lower, curvature_by_lower);
  log_p += factors.log();
}

void IntervalDerivatives::fill_row(Link link, Index row, double lower, double upper,
                                   bool with_third) {
  log_p[row] = log_probability_between(link, lower, upper);
  // The probability's first three derivatives by one cut, each divided by the probability.
  const auto ratios = [&](double x, double sign) -> std::array<double, 3> {
    if (std::isinf(x)) return {};
    const Density f(link, x);
    const double first = sign * std::exp(f.log - log_p[row]);
    if (first == 0) return {};
    return {first, first * f.slope, first * f.bend};
  };
  const auto [a1, a2, a3] = ratios(upper, 1);
  const auto [b1, b2, b3] = ratios(lower, -1);
  by_upper[row] = a1;
  by_lower[row] = b1;
  upper_upper[row] = a1 * a1 - a2;
  lower_lower[row] = b1 * b1 - b2;
  upper_lower[row] = a1 * b1;
  if (!with_third) return;
  // The curvature is m1^2 - m2.
  const double m1 = a1 + b1;
  const double m2 = a2 + b2;
  curvature_by_upper[row] = 2 * m1 * (a2 - a1 * m1) - a3 + a1 * m2;
  curvature_by_lower[row] = 2 * m1 * (b2 - b1 * m1) - b3 + b1 * m2;
}

}  // namespace ordkit::linear

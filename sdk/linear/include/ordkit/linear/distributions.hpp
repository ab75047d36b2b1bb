// Tail areas and quadrature. Infinite degrees of freedom stand for the large-sample limit.
#pragma once

#include <vector>

namespace ordkit::linear {

/// Of Student's t. Each gives NaN for a statistic that is not finite.
double two_sided_p(double statistic, double degrees);
double chi_squared_p(double statistic, double degrees);
double f_p(double statistic, double degrees, double denominator_degrees);

/// How many standard errors a 95% interval reaches each way.
double critical_value(double degrees);

struct Node {
  double place = 0;
  double weight = 1;
};

/// Gauss-Hermite quadrature for the standard normal distribution. The weights sum to 1.
std::vector<Node> hermite_nodes(unsigned count);

}  // namespace ordkit::linear

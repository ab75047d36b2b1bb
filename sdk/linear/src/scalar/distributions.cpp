#include "ordkit/linear/distributions.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/factorials.hpp>
#include <boost/math/special_functions/hermite.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <limits>
#include <numbers>

namespace ordkit::linear {
namespace {

namespace math = boost::math;
using InDoubles = math::policies::policy<math::policies::promote_double<false>>;
using Student = math::students_t_distribution<double, InDoubles>;

template <class Distribution>
double upper_tail(const Distribution& distribution, double statistic) {
  if (!std::isfinite(statistic)) return std::numeric_limits<double>::quiet_NaN();
  return cdf(complement(distribution, std::clamp(statistic, 0.0, 1e100)));
}

}  // namespace

double two_sided_p(double statistic, double degrees) {
  return 2 * upper_tail(Student(degrees), std::abs(statistic));
}

double chi_squared_p(double statistic, double degrees) {
  // Boost overflows on the way to a tail of 1.
  if (statistic < degrees * 1e-9 && degrees > 100) return 1;
  return upper_tail(math::chi_squared_distribution<double, InDoubles>(degrees), statistic);
}

double f_p(double statistic, double degrees, double denominator_degrees) {
  return upper_tail(math::fisher_f_distribution<double, InDoubles>(degrees, denominator_degrees),
                    statistic);
}

double critical_value(double degrees) { return quantile(Student(degrees), 0.975); }

/// Each Hermite polynomial has one root between any two of the one before it.
std::vector<Node> hermite_nodes(unsigned count) {
  std::vector<double> roots;
  for (unsigned order = 1; order <= count; ++order) {
    const double bound = std::sqrt(2.0 * order + 1);
    roots.insert(roots.begin(), -bound);
    roots.push_back(bound);
    for (unsigned k = 0; k < order; ++k) {
      const auto [low, high] =
          math::tools::bisect([&](double x) { return math::hermite(order, x); }, roots[k],
                              roots[k + 1], [](double a, double b) { return b - a < 1e-14; });
      roots[k] = (low + high) / 2;
    }
    roots.pop_back();
  }
  std::vector<Node> nodes;
  for (const double root : roots) {
    const double size = std::ldexp(math::factorial<double>(count), static_cast<int>(count) - 1);
    nodes.push_back(
        {std::numbers::sqrt2 * root, size / std::pow(count * math::hermite(count - 1, root), 2)});
  }
  return nodes;
}

}  // namespace ordkit::linear

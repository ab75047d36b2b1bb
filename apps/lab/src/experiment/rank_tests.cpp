#include "experiment/rank_tests.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>
#include <numeric>

#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {
namespace {

std::vector<std::size_t> ascending_order(std::span<const double> values) {
  std::vector<std::size_t> order = all_rows(values.size());
  std::ranges::sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

struct Ranks {
  std::vector<double> of_value{};  ///< From 1. Equal values share the mean of their ranks.
  double ties = 0;                 ///< The sum of t^3 - t over runs of t equal values.
};

Ranks ranks_of(std::span<const double> values) {
  const std::vector<std::size_t> order = ascending_order(values);
  Ranks ranks{.of_value = std::vector<double>(values.size())};
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && values[order[end]] == values[order[first]]) ++end;
    for (std::size_t i = first; i < end; ++i) {
      ranks.of_value[order[i]] = static_cast<double>(first + end + 1) / 2;
    }
    const auto run = static_cast<double>(end - first);
    ranks.ties += run * (run * run - 1);
  }
  return ranks;
}

/// The chance that the ranks which draw a plus sign add up to `sum` or less.
double exact_lower_tail(std::span<const double> ranks, double sum) {
  const auto in_halves = [](double rank) { return static_cast<std::size_t>(2 * rank); };
  std::vector<double> chance(in_halves(sum) + 1);
  chance[0] = 1;
  for (const double rank : ranks) {
    const std::size_t step = in_halves(rank);
    for (std::size_t s = chance.size(); s-- > 0;) {
      chance[s] = (chance[s] + (s >= step ? chance[s - step] : 0)) / 2;
    }
  }
  return std::reduce(chance.begin(), chance.end());
}

}  // namespace

Friedman friedman_test(const Matrix& losses) {
  const auto n = static_cast<double>(losses.rows());
  const auto k = static_cast<double>(losses.columns());
  Friedman test{.mean_ranks = std::vector<double>(losses.columns())};
  double ties = 0;
  for (std::size_t i = 0; i < losses.rows(); ++i) {
    const Ranks ranks = ranks_of(losses.row(i));
    std::ranges::transform(test.mean_ranks, ranks.of_value, test.mean_ranks.begin(), std::plus{});
    ties += ranks.ties;
  }
  double spread = 0;
  for (double& rank : test.mean_ranks) {
    rank /= n;
    spread += std::pow(rank - (k + 1) / 2, 2);
  }
  if (spread == 0) return test;
  test.statistic = 12 * n * spread / (k * (k + 1) - ties / (n * (k - 1)));
  test.p = cdf(complement(boost::math::chi_squared(k - 1), test.statistic));
  return test;
}

double wilcoxon_test(std::span<const double> differences) {
  std::vector<double> signed_sizes(differences.begin(), differences.end());
  const bool has_zeros = std::erase(signed_sizes, 0.0) > 0;
  if (signed_sizes.empty()) return 1;
  std::vector<double> sizes(signed_sizes.size());
  std::ranges::transform(signed_sizes, sizes.begin(), [](double size) { return std::abs(size); });
  const Ranks ranks = ranks_of(sizes);

  const auto n = static_cast<double>(sizes.size());
  const double mean = n * (n + 1) / 4;
  double plus = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    plus += signed_sizes[i] > 0 ? ranks.of_value[i] : 0;
  }
  const double distance = std::abs(plus - mean);

  const std::size_t most_for_exact = has_zeros || ranks.ties > 0 ? 13 : 50;
  if (differences.size() <= most_for_exact) {
    return std::min(1.0, 2 * exact_lower_tail(ranks.of_value, mean - distance));
  }
  const double variance = (n * (n + 1) * (2 * n + 1) - ranks.ties / 2) / 24;
  return std::erfc(distance / std::sqrt(2 * variance));
}

std::vector<double> holm_corrected(std::span<const double> p) {
  std::vector<double> corrected(p.size());
  auto tests_left = static_cast<double>(p.size());
  double highest = 0;
  for (const std::size_t i : ascending_order(p)) {
    corrected[i] = highest = std::clamp(tests_left-- * p[i], highest, 1.0);
  }
  return corrected;
}

}  // namespace ordkit::lab

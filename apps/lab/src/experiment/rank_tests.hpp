// Tests of models over several data sets (Demšar, 2006). The p-values are SciPy's, ties included.
#pragma once

#include <span>
#include <vector>

#include "ordkit/matrix.hpp"

namespace ordkit::lab {

struct Friedman {
  std::vector<double> mean_ranks{};
  double statistic = 0;
  double p = 1;
};

/// `losses` has a row for each data set, and a column for each model. The least loss ranks first.
Friedman friedman_test(const Matrix& losses);

/// The two-sided p-value of the signed-rank test. Differences of 0 are dropped.
double wilcoxon_test(std::span<const double> differences);

/// The p-values after Holm's correction, in the same order.
std::vector<double> holm_corrected(std::span<const double> p);

}  // namespace ordkit::lab

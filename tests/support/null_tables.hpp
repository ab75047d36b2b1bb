// Seeded tables in which a hypothesis is true, and how often each test rejects it there.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ordkit/components.hpp"
#include "ordkit/sdk/subset.hpp"
#include "support/reports.hpp"
#include "support/rows.hpp"

namespace ordkit::test {

/// The first column has no effect, though it goes with the second, which has one. The third is a
/// category, and a last one may name the groups. The odds are proportional.
struct Trouble {
  std::string name{};
  std::string spec = "ordered-logit";
  std::size_t rows = 300;
  std::size_t levels = 5;
  std::size_t columns = 4;
  double effect = 1;
  double missing_share = 0;  ///< Of the second column.
  std::size_t groups = 0;    ///< The first column is then constant within each.
  double group_deviation = 1;
  double weight_spread = 0;  ///< Of the logarithm of sampling weights.
  double rarity = 1;         ///< Each level is this much rarer than the one below.
  bool is_balanced = false;
  bool is_skewed = false;  ///< The second column is log-normal.

  [[nodiscard]] bool is_mixed() const { return spec.starts_with("mixed"); }
};

inline std::vector<Trouble> troubles() {
  const std::string mixed = R"x(mixed-logit(formula=". + (1|x5)"))x";
  return {{.name = "none"},
          {.name = "no effects at all", .effect = 0},
          {.name = "a confounder 30% missing", .missing_share = 0.3},
          {.name = "40 groups", .rows = 600, .groups = 40},
          {.name = "25 groups, and no effects", .rows = 500, .effect = 0, .groups = 25},
          {.name = "sampling weights", .rows = 500, .weight_spread = 0.7},
          {.name = "60 groups, weights and missing values",
           .rows = 900,
           .missing_share = 0.2,
           .groups = 60,
           .weight_spread = 0.5},
          {.name = "balance, with rare high levels", .rarity = 2.5, .is_balanced = true},
          {.name = "100 rows, 7 levels, 6 columns", .rows = 100, .levels = 7, .columns = 6},
          {.name = "500 rows, 50 levels", .rows = 500, .levels = 50, .columns = 6},
          {.name = "a long-tailed column", .rows = 500, .effect = 0.3, .is_skewed = true},
          {.name = "a strong effect", .effect = 3},
          {.name = "score and Wald tests", .spec = "ordered-logit(tests=wald)", .rows = 2'000},
          {.name = "mixed-logit, 40 groups", .spec = mixed, .rows = 400, .groups = 40},
          {.name = "mixed-logit, a variance of 0",
           .spec = mixed,
           .rows = 400,
           .groups = 40,
           .group_deviation = 0}};
}

inline Rows null_table(const Trouble& trouble, std::uint64_t seed) {
  Random random(derive_seed(seed, trouble.rows));
  const auto logit = [](double p) { return std::log(p / (1 - p)); };
  std::vector<double> cuts;
  double total = 0;
  for (std::size_t k = 0; k < trouble.levels; ++k) {
    cuts.push_back(total += std::pow(trouble.rarity, -static_cast<double>(k)));
  }
  cuts.pop_back();
  for (double& cut : cuts) cut = logit(cut / total);

  const Matrix of_group = normal_matrix(trouble.groups, 2, random.next());
  Rows rows(
      normal_matrix(trouble.rows, trouble.columns + (trouble.is_mixed() ? 1 : 0), random.next()),
      {}, trouble.levels);
  rows.declare_category(2, 3);
  for (std::size_t i = 0; i < trouble.rows; ++i) {
    const std::span<double> x = rows.features.row(i);
    const double u = random.uniform(1e-9, 1 - 1e-9);
    double noise = logit(u);
    if (trouble.groups > 0) {
      const std::size_t group = i % trouble.groups;
      rows.groups.push_back(static_cast<std::int64_t>(group));
      x[0] = of_group(group, 0);
      const double shared = trouble.group_deviation * of_group(group, 1);
      // Without random intercepts in the model, it is each row's own noise that must be logistic.
      noise = trouble.is_mixed()
                  ? noise + shared
                  : logit(std::erfc(-(0.5 * shared + std::sqrt(0.75) * random.normal()) /
                                    std::numbers::sqrt2) /
                          2);
      if (trouble.is_mixed()) x.back() = static_cast<double>(group);
    }
    x[0] = x[0] > 0 ? 1 : 0;
    x[1] += x[0] - 0.5;
    if (trouble.is_skewed) x[1] = std::exp(x[1]) - 1.5;
    x[2] = static_cast<double>(random.below(3));
    rows.ranks.push_back(rank_of(trouble.effect * (x[1] + 0.3 * (x[2] - 1)) + noise, cuts));
    if (trouble.weight_spread > 0) {
      rows.weights.push_back(std::exp(trouble.weight_spread * random.normal()));
    }
    if (random.uniform(0, 1) < trouble.missing_share) x[1] = missing;
  }
  return rows;
}

/// The p of each test whose hypothesis is true. A test that the fit declines to make is absent.
inline std::map<std::string, double> true_hypotheses(const Trouble& trouble, const Json& report) {
  std::map<std::string, double> found;
  const auto add = [&](const std::string& name, const std::string& table,
                       const std::string& first) {
    if (trouble.is_mixed() && table == "proportional odds") return;
    if (const Json p = cell_of(report, table, first, "p"); p.is_number()) found[name] = p;
  };
  add("coefficient", "coefficients", "x1");
  add("term", "tests", trouble.effect == 0 ? "x3" : "x1");
  if (trouble.effect == 0) add("all terms", "tests", "all terms");
  if (trouble.group_deviation == 0) add("variance", "random intercepts", "x5");
  add("odds: binary", "proportional odds", "x1");
  add("odds: number", "proportional odds", "x2");
  add("odds: category", "proportional odds", "x3");
  add("odds: any", "proportional odds", "any term");
  return found;
}

/// By test: the share of the tables with p below 0.05, of those in which it was made.
inline std::map<std::string, double> rejection_rates(const Trouble& trouble, std::size_t tables,
                                                     const Context& context) {
  std::vector<std::map<std::string, double>> results(tables);
  context.parallel_for(tables, [&](std::size_t seed) {
    const Rows rows = null_table(trouble, seed);
    Dataset data = rows.data();
    const Matrix costs = balanced_costs(rows.costs, data);
    data.balanced = trouble.is_balanced;
    if (data.balanced) data.costs = costs;
    results[seed] = true_hypotheses(
        trouble, report_of(*fit_component<OrdinalModel>(trouble.spec, data, context)));
  });
  std::map<std::string, double> made;
  std::map<std::string, double> rates;
  for (const auto& result : results) {
    for (const auto& [name, p] : result) {
      ++made[name];
      rates[name] += p < 0.05 ? 1 : 0;
    }
  }
  for (auto& [name, rate] : rates) rate /= made[name];
  return rates;
}

}  // namespace ordkit::test

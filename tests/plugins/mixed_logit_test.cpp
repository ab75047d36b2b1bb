// mixed-logit's predictions and boundaries. inference_test.cpp holds its estimates to R's.
#include "support/analysis.hpp"

namespace ordkit::test {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

/// The mean of f over a normal distribution, by a fine grid.
template <class Function>
double normal_mean(double deviation, const Function& f) {
  double total = 0;
  double weights = 0;
  for (int step = -8'000; step <= 8'000; ++step) {
    const double weight = std::exp(-step * 1e-3 * step * 1e-3 / 2);
    total += weight * f(deviation * step * 1e-3);
    weights += weight;
  }
  return total / weights;
}

TEST(MixedLogit, KnownGroupsHaveTheirEffectsAndNewOnesAreIntegratedOut) {
  const Analysis fit(R"x(mixed-logit(formula="x + (1|site/ward)"))x");
  const double cut = fit.cell("cuts", "1 | 2", "estimate").get<double>() -
                     fit.cell("coefficients", "x", "estimate").get<double>();
  const double site = fit.cell("effects of site", "3", "effect");
  const double ward = fit.cell("effects of site:ward", "3:2", "effect");
  const double of_sites = fit.cell("random intercepts", "site", "std. deviation");
  const double of_wards = fit.cell("random intercepts", "site:ward", "std. deviation");
  const auto rows =
      fit.predict("x,site,ward\n1,3,2\n1,3,9\n1,99,2\n1,,\n", {.probabilities = true});
  EXPECT_NEAR(std::stod(rows[1][1]), logistic(cut - site - ward), 1e-9);
  EXPECT_NEAR(std::stod(rows[2][1]),
              normal_mean(of_wards, [&](double u) { return logistic(cut - site - u); }), 1e-7);
  EXPECT_NEAR(
      std::stod(rows[3][1]),
      normal_mean(std::hypot(of_sites, of_wards), [&](double u) { return logistic(cut - u); }),
      1e-7);
  EXPECT_EQ(rows[4], rows[3]);
}

TEST(MixedLogit, ManyNodesGiveTheIntegralItself) {
  const Analysis fit(R"x(mixed-logit(formula="(1|site:ward)", quadrature=30))x");
  std::vector<double> cuts{-HUGE_VAL};
  for (const Json& row : table_rows(fit.report, "cuts")) cuts.push_back(row[1]);
  cuts.push_back(HUGE_VAL);
  std::map<std::string, std::vector<std::size_t>> levels_of;
  const auto cells = cells_of(trial_csv());
  for (const auto& row : std::span(cells).subspan(1)) {
    levels_of[concat(row[6], ":", row[7])].push_back(std::stoul(row.back()));
  }
  double total = 0;
  for (const auto& group : levels_of) {
    total += std::log(
        normal_mean(fit.cell("random intercepts", "site:ward", "std. deviation"), [&](double u) {
          double p = 1;
          for (const std::size_t level : group.second) {
            p *= logistic(cuts[level] - u) - logistic(cuts[level - 1] - u);
          }
          return p;
        }));
  }
  EXPECT_NEAR(scalar(fit.report, "log-likelihood"), total, 1e-7);
}

TEST(MixedLogit, TheIntervalForANewGroupFollowsFromTheCovariance) {
  const Analysis fit(R"x(mixed-logit(formula="x + (1|site)"))x");
  const Json& covariance = fit.report["details"]["covariance"];
  const std::vector<double> estimates = covariance["estimates"];
  const auto log_odds = [](const std::vector<double>& at) {
    const double p = normal_mean(at[5], [&](double u) { return logistic(at[0] - 2 * at[4] - u); });
    return std::log(p / (1 - p));
  };
  std::vector<double> slopes;
  for (std::size_t j = 0; j < estimates.size(); ++j) {
    std::vector<double> moved = estimates;
    moved[j] += 1e-6;
    slopes.push_back((log_odds(moved) - log_odds(estimates)) / 1e-6);
  }
  double variance = 0;
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    for (std::size_t j = 0; j < slopes.size(); ++j) {
      variance += slopes[i] * covariance["matrix"][i][j].get<double>() * slopes[j];
    }
  }
  const auto rows = fit.predict("x,site\n2,\n2,3\n", {.confidence = 0.95});
  EXPECT_NEAR(std::stod(rows[1][6]), logistic(log_odds(estimates) - 1.959964 * std::sqrt(variance)),
              1e-6);
  // A known group's own effect is uncertain too.
  const double ratio = std::stod(rows[2][7]) / std::stod(rows[2][6]);
  EXPECT_GT(std::log(ratio),
            3.5 * fit.cell("effects of site", "3", "std. deviation").get<double>());
}

TEST(MixedLogit, WithoutAFormulaTheGroupsGetIntercepts) {
  const lab::TableOptions options{.group = "site", .features = {"x", "arm"}};
  EXPECT_EQ(Analysis("mixed-logit", trial_csv(), options).report["tables"],
            Analysis(R"x(mixed-logit(formula="x + arm + (1|site)"))x", trial_csv(), options)
                .report["tables"]);
}

TEST(MixedLogit, AVarianceOfZeroGivesThePlainFit) {
  std::string csv = "x,g,y\n";
  for (int i = 0; i < 400; ++i) {
    csv += concat(i % 5, ",g", i / 40, ",", (i % 40 / 10 + i % 5 / 3) % 4, "\n");
  }
  const Analysis mixed(R"x(mixed-logit(formula="x + (1|g)"))x", csv);
  const Analysis plain("ordered-logit(formula=x)", csv);
  EXPECT_THAT(mixed.host.said(), mentions("the variance of g is estimated at 0"));
  EXPECT_EQ(mixed.cell("random intercepts", "g", "std. deviation"), 0);
  EXPECT_EQ(mixed.cell("random intercepts", "g", "p"), 1);
  for (const char* column : {"estimate", "std. error"}) {
    EXPECT_NEAR(mixed.cell("coefficients", "x", column), plain.cell("coefficients", "x", column),
                1e-5);
  }
}

TEST(MixedLogit, WhatCannotBeEstimatedIsNamed) {
  std::string csv = "x,id,twin,copy,y\n";
  for (int i = 0; i < 60; ++i) {
    csv += concat(i % 7, ",p", i, ",t", i / 2, ",c", i / 2, ",", i % 3, "\n");
  }
  const auto error_with = [&](const std::string& parameters) {
    return error_of([&] { const Analysis fit("mixed-logit(formula=" + parameters + ")", csv); });
  };
  EXPECT_THAT(error_with("'x + (1|id)'"), mentions("'id' has one row in each group"));
  EXPECT_THAT(error_with("'(1|twin) + (1|copy)'"), mentions("make the same groups"));
  EXPECT_THAT(error_with("'(1|twin) + (1|x)', quadrature=5"), mentions("single grouping"));
  EXPECT_THAT(error_with("x"), mentions("needs a random intercept"));
}

TEST(MixedLogit, HasNoErrorsThatItsLikelihoodCannotGive) {
  for (const lab::TableOptions& options : {lab::TableOptions{.group = "site"}, {.weight = "w"}}) {
    const Analysis fit(R"x(mixed-logit(formula="x + (1|rater)"))x", trial_csv(), options);
    EXPECT_TRUE(fit.cell("coefficients", "x", "p").is_null());
    EXPECT_THAT(fit.host.said(), mentions("no standard errors"));
  }
}

}  // namespace
}  // namespace ordkit::test

// ordered-logit and mixed-logit against R, on fixtures/inference, and by simulation.
#include <numbers>

#include "ordkit/lab/confidence.hpp"
#include "ordkit/lab/explain.hpp"
#include "support/analysis.hpp"
#include "support/null_tables.hpp"

namespace ordkit::test {
namespace {

const Json& reference() {
  static const Json cases = parse_json(read(source_path("fixtures/inference/reference.json")));
  return cases;
}

std::vector<std::string> case_names() {
  std::vector<std::string> names;
  for (const auto& [name, expected] : reference().items()) names.push_back(name);
  return names;
}

Analysis analysis_of(const Json& expected) {
  const Json options = expected.value("options", Json::object());
  return {expected["spec"],
          trial_csv(),
          {.group = options.value("group", ""), .weight = options.value("weight", "")}};
}

class EachReference : public testing::TestWithParam<std::string> {};

TEST_P(EachReference, EstimatesErrorsAndTestsEqualThoseOfR) {
  const Json& expected = reference()[GetParam()];
  const double tolerance = expected["tolerance"];
  const Analysis fit = analysis_of(expected);
  EXPECT_EQ(scalar(fit.report, "observations"), expected["observations"]);
  const double gain =
      scalar(fit.report, "log-likelihood").get<double>() - expected["log_likelihood"].get<double>();
  EXPECT_GT(gain, -1e-6);
  EXPECT_LT(gain, GetParam() == "cauchit" ? 0.01 : tolerance);

  const Json& ours = fit.report["details"]["covariance"];
  const Json& covariance = expected["covariance"];
  const Json deviations = expected.value("deviations", Json::object());
  ASSERT_EQ(ours["estimates"].size(), covariance.size() + deviations.size());
  for (std::size_t i = 0; i < covariance.size(); ++i) {
    EXPECT_NEAR(ours["estimates"][i], expected["estimates"][i], tolerance) << ours["names"][i];
    for (std::size_t j = 0; j < covariance.size(); ++j) {
      const double size =
          std::sqrt(covariance[i][i].get<double>() * covariance[j][j].get<double>());
      EXPECT_NEAR(ours["matrix"][i][j], covariance[i][j], tolerance * size);
    }
  }
  const auto expect_cells = [&](const std::string& key, const std::string& table,
                                const std::string& column) {
    const Json cells = expected.value(key, Json::object());
    for (const auto& [row, value] : cells.items()) {
      EXPECT_NEAR(fit.cell(table, row, column), value, 10 * tolerance) << row;
    }
  };
  expect_cells("tests", "tests", "statistic");
  expect_cells("proportional_odds", "proportional odds", "statistic");
  expect_cells("deviations", "random intercepts", "std. deviation");
  expect_cells("effects", "effects of site", "effect");
  if (expected.contains("variance_test")) {
    EXPECT_NEAR(fit.cell("random intercepts", "site", "likelihood ratio"),
                expected["variance_test"], 0.01);
  }
}

INSTANTIATE_TEST_SUITE_P(Trial, EachReference, testing::ValuesIn(case_names()));

TEST(Inference, ProbabilitiesAndTheirIntervalsEqualThoseOfR) {
  for (const char* name : {"nominal", "scale"}) {
    const Json& expected = reference()[name];
    const auto rows = analysis_of(expected).predict(trial_csv(), {.confidence = 0.95});
    EXPECT_THAT(rows[0], testing::IsSupersetOf({"p_1", "low_p_1", "high_p_5"}));
    for (std::size_t i = 0; i < 5; ++i) {
      for (std::size_t k = 0; k < 5; ++k) {
        EXPECT_NEAR(std::stod(rows[i + 1][1 + k]), expected["probabilities"][i][k], 1e-7);
        EXPECT_NEAR(std::stod(rows[i + 1][6 + 2 * k]), expected["low"][i][k], 1e-6);
        EXPECT_NEAR(std::stod(rows[i + 1][7 + 2 * k]), expected["high"][i][k], 1e-6);
      }
    }
  }
}

TEST(Inference, ATwoByTwoTableHasItsClosedForms) {
  const Analysis fit("ordered-logit", "x,y,n\n0,0,30\n0,1,10\n1,0,20\n1,1,30\n", {.weight = "n"});
  const double margin = 1.959963985 * std::sqrt(1.0 / 30 + 1.0 / 10 + 1.0 / 20 + 1.0 / 30);
  EXPECT_NEAR(fit.cell("coefficients", "x", "ratio 95% from"), 4.5 / std::exp(margin), 1e-6);
  EXPECT_NEAR(fit.cell("coefficients", "x", "ratio 95% to"), 4.5 * std::exp(margin), 1e-6);
  // The difference of two shares.
  const Json effect = fit.effects()[0];
  EXPECT_NEAR(effect["level"], 0.6 - 0.25, 1e-9);
  EXPECT_NEAR(effect["level_margin"], 1.959963985 * std::sqrt(0.6 * 0.4 / 50 + 0.25 * 0.75 / 40),
              1e-8);
  EXPECT_NEAR(effect["probability_margins"][0], effect["level_margin"], 1e-12);
}

TEST(Inference, ClustersGiveStudentsT) {
  // With two groups, t has one degree of freedom, and is Cauchy's distribution.
  const Analysis fit("ordered-logit(formula=x)", trial_csv(), {.group = "sex"});
  const double t = fit.cell("coefficients", "x", "t");
  EXPECT_NEAR(fit.cell("coefficients", "x", "p"), 1 - 2 * std::atan(t) / std::numbers::pi, 1e-9);
  EXPECT_NEAR(fit.cell("tests", "x", "p"), fit.cell("coefficients", "x", "p"), 1e-9);
  EXPECT_THAT(fit.host.said(), mentions("only 2 groups"));
}

TEST(Inference, OnALongTableWaldAndScoreTestsAgreeWithTheLikelihoods) {
  const Rows rows = null_table({.rows = 15'000}, 1);
  const auto report = [&](const std::string& spec) {
    return report_of(*fit_component<OrdinalModel>(spec, rows.data(), context()));
  };
  const Json quick = report("ordered-logit(tests=wald)");
  const Json full = report("ordered-logit(tests=likelihood)");
  for (const auto& [table, term] :
       {std::pair("tests", "x1"), {"proportional odds", "x2"}, {"proportional odds", "x3"}}) {
    EXPECT_NE(cell_of(quick, table, term, "test"), cell_of(full, table, term, "test"));
    EXPECT_NEAR(cell_of(quick, table, term, "p"), cell_of(full, table, term, "p"), 0.02);
  }
}

TEST(Inference, BalanceChangesNoEstimate) {
  EXPECT_EQ(Analysis("ordered-logit(formula=x)", trial_csv(), {}, {.balance = true}).report,
            Analysis("ordered-logit(formula=x)").report);
}

class EachTrouble : public testing::TestWithParam<std::size_t> {};

/// The bounds allow for so few tables. The benchmark holds the rates between 2% and 9%.
TEST_P(EachTrouble, LeavesTheTestsTheirSize) {
  const Trouble trouble = troubles()[GetParam()];
  const auto rates = rejection_rates(trouble, 200, context());
  EXPECT_GE(rates.size(), trouble.is_mixed() ? 2 : 6);
  double total = 0;
  for (const auto& [test, rate] : rates) {
    EXPECT_LE(rate, 0.11) << trouble.name << ", " << test;
    total += rate;
  }
  EXPECT_NEAR(total / static_cast<double>(rates.size()), 0.055, 0.035) << trouble.name;
}

INSTANTIATE_TEST_SUITE_P(Simulated, EachTrouble, testing::Range<std::size_t>(0, troubles().size()));

TEST(Inference, ARareColumnCostsOnlyItsOwnTestOfProportionalOdds) {
  // x widens the latent value, and eight rows are rare.
  Rows rows(Matrix(1'000, 2), {}, 5);
  Random random(1);
  for (std::size_t i = 0; i < 1'000; ++i) {
    rows.features(i, 0) = static_cast<double>(i % 2);
    rows.features(i, 1) = i < 8 ? 1 : 0;
    rows.ranks.push_back(
        rank_of(random.normal() * (1 + rows.features(i, 0)), std::vector{-1.0, -0.3, 0.3, 1.0}));
  }
  const Json report =
      report_of(*fit_component<OrdinalModel>("ordered-logit", rows.data(), context()));
  EXPECT_LT(cell_of(report, "proportional odds", "x1", "p"), 1e-9);
  EXPECT_EQ(cell_of(report, "proportional odds", "x1", "df"), 3);
  EXPECT_TRUE(cell_of(report, "proportional odds", "x2", "p").is_null());
}

TEST(Inference, RowsWithMissingValuesAreCountedAndPredictedApart) {
  const Analysis fit(R"(ordered-logit(formula="x + z"))");
  EXPECT_EQ(fit.cell("missing values", "z", "rows"), 150);
  EXPECT_THAT(fit.host.said(), mentions("450 complete rows of 600"));
  std::string complete;
  for (const std::string& line : split(trial_csv(), '\n')) {
    if (line.find("NA") == std::string::npos) complete += line + '\n';
  }
  const std::string rows = "x,z\n1,2\n1,\n";
  const auto both = fit.predict(rows, {.confidence = 0.9});
  const auto alone =
      Analysis(R"(ordered-logit(formula="x + z"))", complete).predict(rows, {.confidence = 0.9});
  for (std::size_t j = 0; j < both[1].size(); ++j) {
    EXPECT_NEAR(std::stod(both[1][j]), std::stod(alone[1][j]), 1e-9);
  }
  EXPECT_GT(std::abs(std::stod(both[2][1]) - std::stod(alone[2][1])), 1e-4);
  EXPECT_EQ(both[2].at(6), "");
}

TEST(Inference, CategoriesThatNoCompleteRowHasAreNamedEvenIfOneIsLeft) {
  std::string csv = "x,z,site,y\n";
  for (int i = 0; i < 200; ++i) {
    csv += concat(i % 7, ",", i % 2 == 0 ? concat(i % 11, ",east") : ",west", ",", i % 3, "\n");
  }
  for (const char* formula : {"z + site", "z + x:site"}) {
    EXPECT_THAT(Analysis(concat("ordered-logit(formula=\"", formula, "\")"), csv).host.said(),
                mentions("no complete row has 'site=west'"))
        << formula;
  }
}

TEST(Inference, ABiasedFitHasNoErrors) {
  std::string sparse = "a,b,y\n1,2,0\n2,1,1\n";
  for (int i = 0; i < 60; ++i) {
    sparse += concat(i % 2 == 0 ? "," : "", i % 7, i % 2 == 0 ? "," : ",,", i % 3, "\n");
  }
  for (const auto& [spec, csv, column] :
       {std::tuple("ordered-logit(l2=1,formula=x)", trial_csv(), "x"),
        {"ordered-logit", sparse, "a"}}) {
    const Analysis fit(spec, csv);
    EXPECT_TRUE(fit.cell("coefficients", column, "estimate").is_number());
    EXPECT_TRUE(fit.cell("coefficients", column, "p").is_null());
    EXPECT_THAT(fit.report.dump(), mentions("no errors or tests"));
    EXPECT_THAT(error_of([&] { static_cast<void>(fit.predict(csv, {.confidence = 0.95})); }),
                mentions("no standard errors"));
  }
}

TEST(Inference, AnEmptyBoxIsAnAnswer) {
  std::string csv = "box,y\n";
  for (int i = 0; i < 40; ++i) csv += concat(i % 4 == 0 ? "yes," : ",", i % 3, "\n");
  const Analysis fit("ordered-logit", csv);
  EXPECT_EQ(scalar(fit.report, "observations"), 40);
  EXPECT_TRUE(fit.cell("coefficients", "box=yes", "p").is_number());
}

TEST(Inference, ACategoryThatSeparatesCostsOnlyItsOwnError) {
  std::string csv = trial_csv();
  for (int i = 0; i < 4; ++i) csv += concat(30 + i, ",0,9000,Miracle,f,5,1,1,r1,900.5,0,5\n");
  const Analysis fit(R"(ordered-logit(formula="x + arm"))", csv);
  const Analysis without(R"(ordered-logit(formula="x + arm"))");
  EXPECT_THAT(fit.host.said(), mentions("arm=Miracle separates the levels"));
  EXPECT_TRUE(fit.cell("coefficients", "arm=Miracle", "p").is_null());
  for (const char* column : {"estimate", "std. error"}) {
    EXPECT_NEAR(fit.cell("coefficients", "x", column), without.cell("coefficients", "x", column),
                0.002);
  }
}

TEST(Inference, UnderSeparationNoLikelihoodOrTestDependsOnTheReference) {
  std::string csv = trial_csv();
  for (int i = 0; i < 9; ++i) csv += concat(30 + i, ",0,9000,Miracle,f,5,1,1,r1,900.5,0,5\n");
  // In the limit those rows are certain, and add nothing to the log-likelihood.
  const Analysis without(R"(ordered-logit(formula="x + arm"))");
  const Analysis lacking_arm("ordered-logit(formula=x)", csv);
  const double limit = scalar(without.report, "log-likelihood");
  const double smaller = scalar(lacking_arm.report, "log-likelihood");
  for (const char* reference : {"Miracle", "Low"}) {
    const Analysis fit(concat("ordered-logit(formula=\"x + factor(arm,ref=", reference, ")\")"),
                       csv);
    EXPECT_NEAR(scalar(fit.report, "log-likelihood"), limit, 1e-4) << reference;
    EXPECT_NEAR(fit.cell("tests", "arm", "statistic"), 2 * (limit - smaller), 1e-3) << reference;
    EXPECT_NEAR(fit.cell("tests", "x", "statistic"), without.cell("tests", "x", "statistic"), 1e-3);
  }
}

TEST(Inference, NothingThatRestsOnASeparatedCategoryHasAnInterval) {
  const std::string miracles =
      "30,0,9000,Miracle,f,5,1,1,r1,900.5,0,5\n31,1,9000,Miracle,f,5,1,1,r1,900.5,0,5\n";
  const Analysis fit(R"x(ordered-logit(formula="x + factor(arm,ref=Miracle)"))x",
                     trial_csv() + miracles);
  EXPECT_THAT(fit.host.said(), mentions("the reference of arm separates"));
  EXPECT_TRUE(fit.cell("cuts", "1 | 2", "p").is_null());
  const auto rows = fit.predict("x,arm\n0,Miracle\n0,Low\n", {.confidence = 0.95});
  EXPECT_EQ(rows[1].at(6), "");
  EXPECT_NE(rows[2].at(6), "");
  EXPECT_FALSE(find(fit.effects(), "change", "Miracle to Low").contains("level_margin"));
  EXPECT_TRUE(find(fit.effects(), "column", "x").contains("level_margin"));
}

TEST(Inference, ACombinationWithoutRowsHasNoInterval) {
  std::string csv;
  for (const std::string& line : split(trial_csv(), '\n')) {
    if (line.find("Low,m") == std::string::npos) csv += line + '\n';
  }
  const Analysis fit("ordered-logit(formula=arm*sex)", csv);
  EXPECT_THAT(fit.host.said(), mentions("arm=Low:sex=m has no rows"));
  const auto rows = fit.predict("arm,sex\nLow,m\nLow,f\n", {.confidence = 0.95});
  EXPECT_EQ(rows[1].at(6), "");
  EXPECT_NE(rows[2].at(6), "");
}

TEST(Inference, ASandwichTestsNoCategoryOfOneGroup) {
  const std::string csv =
      trial_csv() + "30,0,9000,Rare,f,5,1,1,r1,900.5,0,3\n31,1,9000,Rare,f,5,1,1,r1,900.5,0,4\n";
  for (const lab::TableOptions& options : {lab::TableOptions{.group = "site"}, {.weight = "w"}}) {
    const Analysis fit(R"(ordered-logit(formula="x + arm"))", csv, options);
    EXPECT_THAT(fit.host.said(), mentions("bear on 'arm=Rare' for a robust error"));
    EXPECT_TRUE(fit.cell("coefficients", "arm=Rare", "p").is_null());
    EXPECT_TRUE(fit.cell("coefficients", "arm=Low", "p").is_number());
    EXPECT_EQ(fit.cell("tests", "arm", "df"), 2);
  }
}

TEST(Inference, NoTestDependsOnAReferenceOrAnOrigin) {
  const auto statistic = [](const std::string& arm, const std::string& income) {
    return Analysis(concat("ordered-logit(formula='spline(age,3) + age:", arm, "', scale='", income,
                           "')"))
        .cell("tests", "spline(age,3) and its interactions", "statistic")
        .get<double>();
  };
  EXPECT_NEAR(statistic("arm", "income"), statistic("factor(arm,ref=Low)", "center(income)"), 1e-5);
}

TEST(Inference, CutsThatCrossAreCountedAndSorted) {
  // The middle level ends as x rises.
  std::string csv = "x,y\n";
  for (int i = 0; i < 300; ++i) csv += concat(i / 10, ",", i < 150 ? i % 3 : 2 * (i % 2), "\n");
  const Analysis fit("ordered-logit(nominal=x)", csv);
  const auto cut = [&](const std::string& name, int x) {
    return fit.cell("cuts", name, "estimate").get<double>() +
           x * fit.cell("nominal", "x at " + name, "estimate").get<double>();
  };
  int crossing = 0;
  for (int x = 0; x < 30; ++x) crossing += cut("0 | 1", x) > cut("1 | 2", x) ? 10 : 0;
  ASSERT_GT(crossing, 0);
  EXPECT_EQ(scalar(fit.report, "rows whose cuts cross"), crossing);
  EXPECT_THAT(fit.host.said(), mentions(concat("cuts cross in ", crossing, " of 300 rows")));
  const auto row = fit.predict("x\n29\n", {.probabilities = true})[1];
  EXPECT_NEAR(std::stod(row[1]), 1 / (1 + std::exp(-cut("1 | 2", 29))), 1e-9);
}

}  // namespace
}  // namespace ordkit::test

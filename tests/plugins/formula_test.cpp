// What formulas mean, what they need of new rows, and what is said of bad ones.
#include "ordkit/lab/compare.hpp"
#include "support/analysis.hpp"

namespace ordkit::test {
namespace {

std::string with_formula(const std::string& formula) {
  return concat("ordered-logit(formula=\"", formula, "\")");
}

std::vector<std::string> coefficients_of(const std::string& formula,
                                         const std::string& csv = trial_csv(),
                                         const lab::TableOptions& options = {}) {
  std::vector<std::string> names;
  for (const Json& row :
       table_rows(Analysis(with_formula(formula), csv, options).report, "coefficients")) {
    names.push_back(row[0]);
  }
  return names;
}

TEST(Formula, GivesTheseCoefficients) {
  using testing::ElementsAre;
  EXPECT_THAT(coefficients_of("x:sex + age"), ElementsAre("age", "x:sex=f", "x:sex=m"));
  EXPECT_THAT(coefficients_of("~ x*sex - sex + 1"), ElementsAre("x", "x:sex=m"));
  EXPECT_THAT(coefficients_of("log(age + 1) + poly(x, degree = 2)"),
              ElementsAre("log(age+1)", "poly(x,2)[1]", "poly(x,2)[2]"));
  EXPECT_THAT(coefficients_of("factor(dose, ref = 20)"),
              ElementsAre("dose=5", "dose=10", "dose=100"));
  EXPECT_THAT(coefficients_of("dose", trial_csv(), {.categorical = {"dose"}}),
              ElementsAre("dose=10", "dose=20", "dose=100"));
  EXPECT_THAT(coefficients_of(". - age + factor(arm,ref='Low')", trial_csv(),
                              {.features = {"age", "x", "arm"}}),
              ElementsAre("x", "arm=High", "arm=Placebo"));
  EXPECT_THAT(coefficients_of("log(age + 1e-6)"), ElementsAre("log(age+1e-06)"));
  EXPECT_THAT(coefficients_of("1"), testing::IsEmpty());
  EXPECT_THAT(coefficients_of("`âge (years)` + größe", "âge (years),größe" + trial_csv().substr(5)),
              ElementsAre("âge (years)", "größe"));
}

TEST(Formula, AMistakeIsPointedAt) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"x + * age", "formula, at character 5 ('* age'): expected a column"},
      {"x +", "at its end: expected a column"},
      {"x + agee", "character 5 ('agee'): unknown feature 'agee'; did you mean 'age'?"},
      {"x age", "character 3 ('age'): expected + between terms"},
      {"(x + age", "at its end: expected ')'"},
      {"x + `age", "character 5 ('`age'): this quote is never closed"},
      {"exp(x)", "the functions are log, poly, spline, factor"},
      {"spline(age)", "expected the degrees of freedom"},
      {"poly(age,99)", "character 10 ('99)'): expected a whole number from 1 to 10"},
      {"log(arm)", "log needs numbers"},
      {"x^2", "write poly(a,2)"},
      {"x - 1", "the cuts are the intercept"},
      {"age ~ x", "predicts 'age', but --target is 'y'"},
      {"x + y", "'y' is the target"},
      {"splines::ns(age, 3)", "write spline(a,4)"},
      {"x + 1|site", "needs its brackets"},
      {"factor(arm,ref=Plasebo)", "did you mean 'Placebo'?"},
      {"factor(dose,ref=7)", "no row has '7'"},
      {"x + (x|site)", "only random intercepts"},
      {"x + (1|site)", "needs mixed-logit"},
      {"log(x)", "log(x) needs values above 0"},
      {"spline(dose,4)", "too few different values"},
      {"factor(w):factor(site)", "cannot estimate"},
      {std::string(40, '(') + "x", "too many brackets"}};
  for (const auto& [formula, message] : mistakes) {
    EXPECT_THAT(error_of([spec = with_formula(formula)] { const Analysis fit(spec); }),
                mentions(message));
  }
  EXPECT_THAT(error_of([] { const Analysis fit("ordered-logit(formula=x+age)"); }),
              mentions("needs quotes"));
  EXPECT_THAT(error_of([] { const Analysis fit("ordered-logit(formula=x,against=age)"); }),
              mentions("must be nested", "age"));
  EXPECT_THAT(error_of([] { const Analysis fit("ordered-logit(formula=x,against=x)"); }),
              mentions("must leave out"));
}

TEST(Formula, TheSmallerOneLacksGroupsAndHeldSlopesToo) {
  const Analysis mixed("mixed-logit(formula='x+age+(1|site)',against='. - x')");
  EXPECT_NEAR(mixed.cell("tests", "against . - x", "statistic").get<double>(),
              mixed.cell("tests", "x", "statistic").get<double>(), 1e-4);
  // The rows contradict one of the two directions.
  for (const lab::TableOptions& options :
       {lab::TableOptions{.increasing = {"x"}}, {.decreasing = {"x"}}}) {
    const Analysis held("ordered-logit(formula='x+age+sex',against='x+age')", trial_csv(), options);
    EXPECT_NEAR(held.cell("tests", "against x+age", "statistic").get<double>(),
                held.cell("tests", "sex", "statistic").get<double>(), 1e-5);
  }
}

TEST(Formula, NewRowsNeedOnlyItsColumns) {
  for (const std::string penalty : {"0", "1"}) {
    const Analysis fit(R"x(ordered-logit(formula="log(income) + arm", scale=sex, l2=)x" + penalty +
                       ")");
    EXPECT_EQ(fit.predict("sex,arm,income\nf,Low,100\nm,High,-5\n", {}).size(), 3);
    EXPECT_THAT(fit.host.said(), mentions("log(income) needs values above 0"));
    EXPECT_THAT(error_of([&] { static_cast<void>(fit.predict("arm,income\nLow,100\n", {})); }),
                mentions("sex"));
  }
}

TEST(Formula, ASplineIsStraightBeyondItsKnotsAndEqualsItsCurve) {
  const Analysis fit(with_formula("spline(age,4)"));
  const Json curve = fit.report["series"][0];
  const auto rows = fit.predict("age\n20\n80\n90\n100\n", {.probabilities = true});
  const auto latent = [&](std::size_t row) { return std::log(1 / std::stod(rows[row][1]) - 1); };
  EXPECT_NEAR(latent(3) - latent(2), latent(4) - latent(3), 1e-9);
  const Json& line = curve["lines"][0];
  EXPECT_NEAR(line["values"].back().get<double>() - line["values"][0].get<double>(),
              latent(2) - latent(1), 1e-9);
  EXPECT_LT(line["low"][0], line["values"][0]);
  EXPECT_GT(line["high"][0], line["values"][0]);
}

TEST(Formula, AnEffectMovesAColumnThroughAllItsTerms) {
  const Analysis fit(with_formula("factor(dose,ref=10)*x + log(income)"));
  const Json effects = fit.effects();
  const auto mean_level_at = [&](const std::string& dose) {
    std::string csv = "dose,x,income\n";
    const auto cells = cells_of(trial_csv());
    for (const auto& row : std::span(cells).subspan(1)) {
      csv += concat(dose, ",", row[1], ",", row[2], "\n");
    }
    const auto predicted = fit.predict(csv, {.probabilities = true});
    double total = 0;
    for (const auto& row : std::span(predicted).subspan(1)) {
      for (std::size_t k = 1; k <= 5; ++k) total += static_cast<double>(k) * std::stod(row[k]);
    }
    return total / 600;
  };
  EXPECT_NEAR(find(effects, "change", "10 to 100")["level"],
              mean_level_at("100") - mean_level_at("10"), 1e-9);
  EXPECT_EQ(effects.size(), 5);
  EXPECT_GT(find(effects, "column", "income")["level"], 0);
  EXPECT_THAT(fit.host.said(), testing::Not(mentions("needs values above")));
}

TEST(Formula, GetsAColumnThatOtherModelsDoNot) {
  const Scratch scratch;
  const std::vector<std::string> specs{with_formula("site"), "ordered-logit"};
  const lab::Table table = lab::read_table(
      scratch.write("rows.csv", trial_csv()),
      {.target = "y", .group = "site", .features = {"x"}, .models = specs}, context());
  const auto columns = [&](const std::string& spec) {
    return lab::names_of(lab::Model::fit(table, lab::all_rows(500), spec, {}, context()).schema());
  };
  EXPECT_THAT(columns(specs[0]), testing::ElementsAre("x", "site"));
  EXPECT_THAT(columns(specs[1]), testing::ElementsAre("x"));
}

}  // namespace
}  // namespace ordkit::test

// --increasing and --decreasing.
#include "ordkit/lab/compare.hpp"
#include "ordkit/sdk/subset.hpp"
#include "support/analysis.hpp"
#include "support/property.hpp"

namespace ordkit::test {
namespace {

/// The level wavers in the first column and falls with the last. The directions ask for a rise in
/// the first, and in the last too. The second is a category, and values are missing.
Rows contrary_rows(Random& random, std::size_t count) {
  Rows rows = synthetic(count, 4, 2 + random.below(11), random.next(), 0.3);
  rows.declare_category(1, 4);
  rows.schema[0].direction = rows.schema[3].direction = 1;
  rows.schema[2].direction = -1;
  for (std::size_t i = 0; i < count; ++i) {
    rows.features(i, 0) += std::sin(4 * rows.features(i, 0));
    rows.features(i, 1) = static_cast<double>(random.below(4));
    if (random.below(8) == 0) rows.features(i, random.below(4)) = missing;
    rows.weights.push_back(random.uniform(0.2, 3));
  }
  return rows;
}

/// The most that a level, or a P(y > k), falls along random lines through the table.
double largest_fall(const OrdinalModel& model, const Rows& rows, Random& random) {
  constexpr std::size_t points = 60;
  double fall = 0;
  for (int line = 0; line < 20; ++line) {
    const std::size_t column = std::array{0, 2, 3}[random.below(3)];
    Matrix along = gather_rows(rows.features, std::vector(points, random.below(rows.ranks.size())));
    double place = -4;
    for (std::size_t i = 0; i < points; ++i) {
      along(i, column) = rows.schema[column].direction * (place += random.uniform(0, 0.27));
    }
    const auto [ranks, p] = model.predict(along, context());
    for (std::size_t i = 1; i < points; ++i) {
      fall = std::max<double>(fall, ranks[i - 1] - ranks[i]);
      double lost = 0;
      for (std::size_t k = p.columns(); k-- > 1;) {
        fall = std::max(fall, lost += p(i - 1, k) - p(i, k));
      }
    }
  }
  return fall;
}

class EachMonotoneModel : public testing::TestWithParam<const char*> {};

TEST_P(EachMonotoneModel, NeverFallsOnRandomSweeps) {
  for_all(5, 400, [](Random& random, std::size_t size) {
    const Rows rows = contrary_rows(random, size + 80);
    EXPECT_LT(largest_fall(*fit_component<OrdinalModel>(GetParam(), rows.data(), context()), rows,
                           random),
              1e-9);
  });
}

TEST_P(EachMonotoneModel, StillLearnsWhatGoesTheRightWay) {
  Rows train = synthetic(600, 2, 5, 1);
  train.schema = {{ORDKIT_NUMBER, 1, 0, nullptr}, {ORDKIT_NUMBER, -1, 0, nullptr}};
  // The baseline has 0.9. A forest pays for bounding whole branches where every column is monotone.
  const double most =
      std::string_view(GetParam()).find("forest") == std::string_view::npos ? 0.33 : 0.5;
  const Rows test = synthetic(600, 2, 5, 2);
  EXPECT_LT(mean_error(test.ranks, fit_component<OrdinalModel>(GetParam(), train.data(), context())
                                       ->predict(test.features, context())
                                       .ranks),
            most);
}

INSTANTIATE_TEST_SUITE_P(
    Shipped, EachMonotoneModel,
    testing::Values("ordinal-boost(rounds=60,patience=0)",
                    "ordinal-boost(rounds=60,patience=0,leaves=vector)",
                    "boost(rounds=60,patience=0,depth=8)+exact", "forest(trees=10)+round",
                    "forest(trees=10,splits=best)+round", "cumulative-forest(trees=10)",
                    "cumulative-forest(trees=10,splits=best,min_leaf=3)",
                    "ordered-forest(trees=10)", "ordered-logit", "ordered-logit(l2=1)",
                    "ridge+exact", "tuned(ridge+round,trials=2)", "auto"));

TEST(Monotone, TheSweepFindsAFallWhereNoneIsForbidden) {
  Random random(1);
  const Rows rows = contrary_rows(random, 300);
  Rows free = rows;
  for (ColumnInfo& column : free.schema) column.direction = 0;
  EXPECT_GT(largest_fall(*fit_component<OrdinalModel>("ordinal-boost", free.data(), context()),
                         rows, random),
            0.05);
}

TEST(Monotone, SignsGiveTheBestOfAllTheFitsThatHaveThem) {
  for_all(15, 1, [](Random& random, std::size_t /*size*/) {
    Rows rows = synthetic(150, 4, 4, random.next(), 1);
    for (std::size_t i = 0; i < 150; ++i) {
      for (std::size_t j = 1; j < 4; ++j) rows.features(i, j) += rows.features(i, j - 1);
    }
    const auto fit = [&](const std::string& formula) {
      return report_of(*fit_component<OrdinalModel>("ordered-logit(formula='" + formula + "')",
                                                    rows.data(), context()));
    };
    double best = -HUGE_VAL;
    for (unsigned set = 0; set < 16; ++set) {
      std::string formula = "1";
      for (unsigned j = 0; j < 4; ++j) formula += ((set >> j) & 1U) != 0 ? concat("+x", j + 1) : "";
      const Json report = fit(formula);
      if (std::ranges::all_of(table_rows(report, "coefficients"),
                              [](const Json& row) { return row[1] > 0; })) {
        best = std::max<double>(best, scalar(report, "log-likelihood"));
      }
    }
    rows.schema.assign(4, {ORDKIT_NUMBER, 1, 0, nullptr});
    EXPECT_NEAR(scalar(fit("."), "log-likelihood"), best, 1e-6);
  });
}

TEST(Monotone, WhatCannotBePromisedIsRefused) {
  const auto refusal = [](const std::string& spec, const lab::TableOptions& options,
                          bool balance = false) {
    return error_of([&] { const Analysis fit(spec, trial_csv(), options, {.balance = balance}); });
  };
  const lab::TableOptions by_x{.increasing = {"x"}};
  for (const char* spec : {"corn", "knn+round", "tuned(corn,trials=2)"}) {
    EXPECT_THAT(refusal(spec, by_x), mentions("cannot keep a column monotone"));
  }
  EXPECT_THAT(refusal("ordinal-boost(decision=mode)", by_x), mentions("decision=mode"));
  EXPECT_THAT(refusal("ordinal-boost", by_x, true), mentions("--balance", "boost+exact"));
  EXPECT_THAT(refusal("ordered-logit(formula=x*sex)", by_x), mentions("only as a plain term"));
  EXPECT_THAT(refusal("ridge+round", {.increasing = {"arm"}}), mentions("'arm' holds categories"));
  EXPECT_THAT(refusal("ridge+round", {.increasing = {"y"}}), mentions("'y' is no feature"));
  EXPECT_THAT(refusal("ridge+round", {.increasing = {"x"}, .decreasing = {"x"}}), mentions("both"));
}

TEST(Monotone, ALogarithmIsAtItsLowestOutsideItsDomain) {
  Rows rows = synthetic(300, 1, 4);
  for (double& cell : rows.features.cells()) cell = std::exp(cell);
  rows.schema = {{ORDKIT_NUMBER, 1, 0, nullptr}};
  const auto model =
      fit_component<OrdinalModel>("ordered-logit(formula='log(x1)')", rows.data(), context());
  EXPECT_THAT(model->predict(Matrix(4, 1, {-1, 0, 0.01, 100}), context()).ranks,
              testing::ElementsAre(0, 0, 0, 3));
}

TEST(Monotone, RowsThatRunTheOtherWayDrawAWarning) {
  const Scratch scratch;
  const auto fit = [&](const std::string& flag) {
    return run_ordkit({"fit",
                       scratch.write("rows.csv", "x,y\n" + join(std::views::iota(0, 90), "",
                                                                [](int i) {
                                                                  return concat(i % 45 * 1.5, ",",
                                                                                i % 45 / 15, "\n");
                                                                })),
                       "--target", "y", flag, "x", "--model", "ridge+round", "-o",
                       scratch / "model"})
        .err;
  };
  EXPECT_THAT(fit("--decreasing"), mentions("toward the level 2", "did you mean --increasing?"));
  EXPECT_THAT(fit("--increasing"), testing::Not(mentions("did you mean")));
}

TEST(Monotone, TheCommandsTakeItAndRememberIt) {
  const Scratch scratch;
  const std::vector<std::string> table{scratch.write("rows.csv", trial_csv()),
                                       "--target",
                                       "y",
                                       "--features",
                                       "x,z",
                                       "--decreasing",
                                       "x"};
  const auto run = [&](const std::string& command, std::vector<std::string> words) {
    words.insert(words.begin(), table.begin(), table.end());
    words.insert(words.begin(), command);
    return run_ordkit(words);
  };
  const Outcome compared = run("compare", {});
  EXPECT_EQ(compared.status, 0) << compared.err;
  EXPECT_THAT(compared.out,
              testing::AllOf(mentions("auto", "ordinal-boost"), testing::Not(mentions("corn"))));
  EXPECT_THAT(run("fit", {"-o", scratch / "model"}).err,
              mentions("on rows that it had not seen, it was off by"));
  EXPECT_THAT(run_ordkit({"explain", scratch / "model"}).out, mentions("number, decreasing"));
}

}  // namespace
}  // namespace ordkit::test

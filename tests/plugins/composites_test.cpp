// thresholded, tuned and auto.
#include <set>

#include "models/auto/mixing.hpp"
#include "models/auto/recipe.hpp"
#include "ordkit/sdk/folds.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/reports.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

auto fit(const std::string& spec, const Rows& rows, const Context& where = context()) {
  return fit_component<OrdinalModel>(spec, rows.data(), where);
}

Json mapper_report(const OrdinalModel& model) {
  return find(report_of(model)["children"], "role", "mapper")["report"];
}

TEST(Thresholded, FitsItsMapperOnOutOfFoldScores) {
  const Rows rows = synthetic(200, 3, 5, 1, 0.5);
  double error = 0;
  for (const Fold& fold : inner_folds(rows.data(), context()).folds) {
    const Subset train(rows.data(), fold.train);
    const auto scores = fit_component<Regressor>("knn(k=1)", train.data(), context())
                            ->predict(gather_rows(rows.features, fold.test), context());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      error += std::abs(scores[i] - rows.ranks[fold.test[i]]) / 200;
    }
  }
  ASSERT_GT(error, 0.3);  // On its own training rows, it would be 0.
  EXPECT_NEAR(scalar(mapper_report(*fit("knn(k=1)+exact", rows)), "mean cost with plain rounding"),
              error, 1e-9);
}

TEST(Thresholded, MappersShareScoresOnlyForTheSameRegressorAndRows) {
  const Host host;
  Rows rows = synthetic(100, 3, 4);
  fit("ridge+single", rows, host.context());
  fit("knn+exact", rows, host.context());
  EXPECT_EQ(host.job.seconds_saved(), 0);
  EXPECT_EQ(saved(*fit("ridge+exact", rows, host.context())),
            saved(*fit("ridge+exact", rows, Host().context())));
  const double once = host.job.seconds_saved();
  EXPECT_GT(once, 0);
  rows.features(50, 1) += 1;
  fit("ridge+exact", rows, host.context());
  EXPECT_EQ(host.job.seconds_saved(), once);
}

TEST(Thresholded, ALongTableNeedsFewerFoldsUnlessALevelIsRareOrTheRowsAreUnlike) {
  const auto folds_fitted = [](const Rows& rows) {
    const double found =
        scalar(mapper_report(*fit("ridge+exact", rows)), "mean cost with plain rounding");
    std::vector<Fold> folds = inner_folds(rows.data(), context()).folds;
    std::ranges::reverse(folds);
    double error = 0;
    double count = 0;
    for (std::size_t f = 0; f < folds.size(); ++f) {
      const Subset train(rows.data(), folds[f].train);
      const Subset test(rows.data(), folds[f].test);
      const auto ranks = fit_component<OrdinalModel>("ridge+round", train.data(), context())
                             ->predict(test.data().features, context())
                             .ranks;
      error += mean_error(test.data().ranks, ranks) * static_cast<double>(ranks.size());
      count += static_cast<double>(ranks.size());
      if (std::abs(error / count - found) < 1e-9) return f + 1;
    }
    return std::size_t{0};
  };
  Rows rows = synthetic(60'000, 2, 3, 1, 0.5);
  EXPECT_EQ(folds_fitted(rows), 2);
  for (const auto keys : {&Rows::groups, &Rows::times}) {
    Rows related = rows;
    for (std::int64_t i = 0; i < 60'000; ++i) (related.*keys).push_back(i % 50);
    EXPECT_EQ(folds_fitted(related), 5);
  }
  Rows weighted = rows;
  weighted.weights.assign(60'000, 0.5);
  EXPECT_EQ(folds_fitted(weighted), 5);
  std::replace(rows.ranks.begin() + 300, rows.ranks.end(), 2, 1);
  EXPECT_EQ(folds_fitted(rows), 5);
}

TEST(Thresholded, RoundAndColumnNeedNoFolds) {
  const Host host;
  const Rows rows = Rows::of_scores({10, 20, 30, 40}, {0, 0, 1, 2}, 3);
  fit("ridge+round", rows, host.context());
  EXPECT_EQ(fit("column+exact", rows, host.context())->predict(rows.features, context()).ranks,
            rows.ranks);
  EXPECT_THAT(host.job.plugins_used(), testing::Not(testing::Contains("kfold")));
}

TEST(Thresholded, RefusesAnInfiniteFeatureInRowsToPredict) {
  const auto model = fit("ridge+round", synthetic(50, 2, 3));
  const Matrix rows(2, 2, {0, 0, 1, HUGE_VAL});
  EXPECT_THAT(error_of([&] { static_cast<void>(model->predict(rows, context())); }),
              mentions("infinite feature"));
}

TEST(Auto, EveryDefaultMemberIsAValidSpecForEveryShape) {
  for (const auto& [rows, columns] : {std::pair{100, 3}, {100, 300}, {3'000, 3}, {110'000, 2}}) {
    const Rows table = synthetic(rows, columns, 3);
    for (const std::string& spec : mixing::default_members(table.data())) {
      EXPECT_NO_THROW(describe_component(Kind::model, spec, context())) << spec;
    }
  }
}

TEST(Tuned, StartsFromTheDefaultsAndReportsASpecThatRefitsTheWinner) {
  const Host host;
  const Rows rows = synthetic(150, 4, 5);
  const auto model = fit("tuned(knn(scale=zscore)+dijkstra,trials=15)", rows, host.context());
  EXPECT_THAT(host.said(), mentions("up to 76 fits"));
  const Json report = report_of(*model);
  const Json trials = table_rows(report, "trials");
  ASSERT_EQ(trials.size(), 15);
  EXPECT_EQ(trials[0], Json({1, trials[0][1], 10, 2, "distance"}));
  for (const Json& trial : trials) EXPECT_LE(scalar(report, "inner cost"), trial[1]);
  const Matrix queries = normal_matrix(200, 4, 9);
  EXPECT_EQ(fit(scalar(report, "best spec"), rows)->predict(queries, context()),
            model->predict(queries, context()));
}

TEST(Tuned, FindsTheBestValueOfAThirdPartyParameterForEitherDirection) {
  Rows rows = synthetic(200, 1, 9, 1, 0);
  for (std::size_t i = 0; i < 200; ++i) rows.features(i, 0) = rows.ranks[i] / 1.5;
  for (const char* metric : {"mae", "accuracy"}) {
    const auto model = fit(concat("tuned(plain-c+round,trials=30,metric=", metric, ")"), rows);
    EXPECT_EQ(model->predict(rows.features, context()).ranks, rows.ranks) << metric;
  }
}

TEST(Tuned, SurvivesFailedTrialsAndTunesNetworks) {
  const Host host;
  const Rows rows = synthetic(60, 2, 3);
  EXPECT_GT(scalar(report_of(*fit("tuned(faulty(fails-if-large),trials=12)", rows, host.context())),
                   "failed trials"),
            0);
  EXPECT_THAT(host.said(), mentions("trials failed", "broken on purpose"));
  EXPECT_TRUE(fit("tuned(corn(epochs=2),trials=3,metric=rps)", rows)->has_probabilities());
  EXPECT_THAT(error_of([&] { fit("tuned(knn+round,metric=rps,trials=2)", rows); }),
              mentions("needs probabilities"));
}

TEST(Tuned, SearchesTheUsersRangesAndNothingElse) {
  const Rows rows = synthetic(120, 3, 4);
  const Json trials = table_rows(
      report_of(
          *fit("tuned(knn(k=loguniform(40,60),scale=choice(none,zscore))+round,trials=14)", rows)),
      "trials");
  std::set<Json> scales;
  for (const Json& trial : trials) {
    ASSERT_EQ(trial.size(), 4) << "its number, its loss, k and scale";
    EXPECT_NEAR(trial[2].get<double>(), 50, 10);
    scales.insert(trial[3]);
  }
  EXPECT_EQ(scales, (std::set<Json>{"none", "zscore"}));
  std::set<Json> penalties;
  for (const Json& trial : table_rows(
           report_of(*fit("tuned(ridge(l2=uniform(1000,1004))+round,trials=8)", rows)), "trials")) {
    penalties.insert(trial[2]);
  }
  EXPECT_GT(penalties.size(), 5);
  EXPECT_THAT(error_of([&] { fit("knn(k=uniform(1,9))+round", rows); }), mentions("tuned"));
}

TEST(Auto, GreedyWeightsReachTheClosedFormOptimum) {
  // The first member is 0.1 too low on one row and the second 0.2 on another: weights 4 to 1.
  const std::array<double, 2> right{1, 0};
  const std::array<double, 2> near{0.9, 0.1};
  const std::array<double, 2> far{0.8, 0.2};
  mixing::Errors errors(2);
  errors.add(std::array<std::span<const double>, 2>{near, right}, 0, 1);
  errors.add(std::array<std::span<const double>, 2>{right, far}, 0, 1);
  EXPECT_NEAR(errors.score_alone(1), 0.04 / 2, 1e-12);
  EXPECT_NEAR(errors.select()[0], 0.8, 0.02);
}

TEST(Auto, FavoursTheGoodMemberAndLeavesOutOneThatFails) {
  const Host host;
  const Rows rows = synthetic(400, 3, 5);
  const Json members =
      table_rows(report_of(*fit("auto(members=[baseline,faulty(throws),ordered-logit])", rows,
                                host.context())),
                 "members");
  ASSERT_EQ(members.size(), 2);
  EXPECT_GT(members[1][1], 0.85);
  EXPECT_LT(members[1][2], members[0][2]);
  EXPECT_THAT(host.said(), mentions("faulty(fault=throws) failed"));
  EXPECT_THAT(error_of([&] { fit("auto(members=[knn+round])", rows); }),
              mentions("must give probabilities"));
}

TEST(Auto, SparesTheFoldsThatItDoesNotNeed) {
  const auto report = [](std::size_t rows) {
    return report_of(*fit("auto(members=[baseline,ordered-logit])", synthetic(rows, 2, 4)));
  };
  const Json small = report(2'000);
  EXPECT_EQ(cell_of(small, "members", "baseline", "folds"), 2);
  EXPECT_EQ(cell_of(small, "members", "ordered-logit", "folds"), 5);
  EXPECT_EQ(scalar(small, "models kept, with those of folds"), 6);
  EXPECT_EQ(scalar(report(25'000), "folds"), 1);
}

TEST(Auto, ItsOutOfFoldErrorForetellsThatOnNewRows) {
  const auto model = fit("auto(members=[cumulative-forest(trees=60),ordered-logit])",
                         synthetic(3'000, 3, 6, 1, 0.4));
  const Rows fresh = synthetic(5'000, 3, 6, 2, 0.4);
  EXPECT_NEAR(scalar(report_of(*model), "out-of-fold mae"),
              mean_error(fresh.ranks, model->predict(fresh.features, context()).ranks), 0.04);
}

TEST(Auto, SaysWhenADefaultMemberIsNotInstalled) {
  const Scratch folder;
  for (const char* name : {"auto.so", "kfold.so", "ordered-logit.so"}) {
    std::filesystem::create_symlink(plugin_folders().front() / name, folder / name);
  }
  const Job job(Runtime({.folders = {folder.path()}}));
  const Json report = report_of(*fit("auto", synthetic(30, 2, 3), job.context()));
  EXPECT_EQ(table_rows(report, "members").size(), 1);
  EXPECT_THAT(report["notes"].dump(), mentions("cumulative-forest is not installed"));
}

TEST(Auto, HonoursCostsOnThirtyRows) {
  Rows rows = synthetic(30, 2, 3, 1, 0.5);
  const Matrix queries = normal_matrix(100, 2, 5);
  const auto top_share = [&] {
    return std::ranges::count(fit("auto", rows)->predict(queries, context()).ranks, 2);
  };
  const auto plain = top_share();
  rows.costs(2, 0) = rows.costs(2, 1) = 100;
  EXPECT_GT(top_share(), plain + 15);
}

}  // namespace
}  // namespace ordkit::test

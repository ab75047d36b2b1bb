// `ordkit score`.
#include "ordkit/lab/score.hpp"

#include "ordkit/lab/render.hpp"
#include "support/analysis.hpp"

namespace ordkit::test {
namespace {

Json score_of(const Analysis& fit, const std::string& csv, const lab::ScoreOptions& options = {}) {
  return parse_json(
      lab::score(fit.model, fit.scratch.write("scored.csv", csv), options, Host().job));
}

/// With `change(cells, row)` applied to each row below the header.
template <class Change>
std::string edited(const std::string& csv, const Change& change) {
  auto rows = cells_of(csv);
  for (std::size_t i = 1; i < rows.size(); ++i) change(rows[i], i - 1);
  return join(rows, "\n", [](const auto& cells) { return join(cells, ","); }) + "\n";
}

std::vector<std::string> labels_of(const Json& scores) {
  std::vector<std::string> labels;
  for (const Json& slice : scores["slices"]) labels.push_back(slice["label"]);
  return labels;
}

TEST(Score, WarnsOfTheTrainingRowsButNotOfOthers) {
  const Analysis fit("ordered-logit", sample_csv(300));
  EXPECT_THAT(score_of(fit, sample_csv(300)).dump(), mentions("the training rows, the scores"));
  EXPECT_THAT(score_of(fit, sample_csv(300, 4, 2)).dump(),
              testing::Not(testing::AnyOf(mentions("the training rows, the scores"),
                                          mentions("no groups"))));
}

TEST(Score, EqualsWhatThePredictionsShow) {
  const Analysis fit("conformal(ordered-logit)", sample_csv(300));
  const std::string csv = sample_csv(800, 4, 2);
  const Json scores = score_of(fit, csv, {.by = "site", .interval = 0.8});
  const auto rows =
      fit.predict(csv, {.probabilities = true, .keep = {"site", "y"}, .interval = 0.8});
  std::map<std::string, double> sums;
  for (const auto& cells : std::span(rows).subspan(1)) {
    const auto at = [&](std::size_t j) { return std::stod(cells[j]); };
    const double error = std::abs(at(1) - at(2));
    sums[cells[0]] += error;
    sums["mae"] += error / 800;
    sums["squares"] += error * error / 800;
    sums["log-loss"] -= std::log(at(4 + static_cast<std::size_t>(at(1)))) / 800;
    sums["covered"] += at(3) <= at(1) && at(1) <= at(4) ? 1.0 / 800 : 0;
    sums["predicted"] += (at(7) + at(8)) / 800;
    sums["observed"] += at(1) > 2 ? 1.0 / 800 : 0;
  }
  for (const char* name : {"mae", "log-loss"}) {
    EXPECT_NEAR(scores["metrics"][name], sums[name], 1e-9);
  }
  for (const char* name : {"predicted", "observed"}) {
    EXPECT_NEAR(scores["calibration"][1][name], sums[name], 1e-9);
  }
  EXPECT_NEAR(scores["intervals"]["covered"], sums["covered"], 1e-9);
  const double margin = 1.96 * std::sqrt((sums["squares"] - sums["mae"] * sums["mae"]) / 800);
  EXPECT_NEAR(scores["margins"]["mae"], margin, 0.12 * margin);
  EXPECT_EQ(scores["margins"].size(), 13);
  EXPECT_THAT(labels_of(scores), testing::ElementsAre("east", "north", "west"));
  for (const Json& slice : scores["slices"]) {
    EXPECT_NEAR(slice["metrics"]["mae"].get<double>() * slice["rows"].get<double>(),
                sums[slice["label"]], 1e-9);
  }
}

TEST(Score, CountsAreRowsAndGroupsAreNot) {
  const Analysis fit("ridge+round", sample_csv(300));
  const std::string few = edited(sample_csv(100, 4, 2), [](auto& cells, std::size_t row) {
    cells.push_back(concat("25,g", row));
  });
  const std::string header = "x1,x2,site,day,y,n,g";
  const std::string body = few.substr(few.find('\n'), few.size() - few.find('\n') - 1);
  const std::string many = header + join(std::vector(25, body), "") + "\n";
  const auto margin = [&](const std::string& csv, const lab::ScoreOptions& options) {
    return score_of(fit, csv, options)["margins"]["mae"].get<double>();
  };
  const double once = margin(header + body, {});
  EXPECT_NEAR(margin(many, {}), once / 5, once / 25);
  EXPECT_NEAR(margin(header + body, {.weight = "n"}), once / 5, once / 25);
  EXPECT_NEAR(margin(header + body, {.weight = "n", .weight_kind = WeightKind::sampling}), once,
              once / 5);
  EXPECT_NEAR(margin(many, {.group = "g"}), once, once / 5);
}

TEST(Score, ALongFileMayBringNewLevelsAndDatesLate) {
  const Analysis fit("ordered-logit", sample_csv(300), {.features = {"x1", "x2"}});
  // Several batches. The first has a few days, and only the last has the level 0.
  constexpr std::size_t count = 70'000;
  std::string csv = "x1,x2,when,size,y,padding\n";
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_late = i >= count - 1'000;
    csv += concat("3,0,", is_late ? concat("2025-0", 1 + i % 9) : "2024-01", "-", 10 + i % 19, ",",
                  is_late ? i % 1'000 : i % 40, ",", is_late ? 0 : 4, ",", std::string(100, 'x'),
                  "\n");
  }
  const Json scores = score_of(fit, csv, {.by = "when"});
  EXPECT_NEAR(scores["metrics"]["mae"], 4'000.0 / count, 1e-12);
  EXPECT_EQ(scores["confusion"], Json::parse("[[0, 4, 1000], [4, 4, 69000]]"));
  EXPECT_THAT(scores["warnings"].dump(), mentions("levels that training lacked: '0'"));
  ASSERT_EQ(scores["slices"].size(), 10);
  EXPECT_EQ(scores["slices"][0]["label"], "2024-01");
  EXPECT_EQ(scores["slices"][0]["rows"], 69'000);
  const Json by_size = score_of(fit, csv, {.by = "size"});
  EXPECT_EQ(by_size["slices"][0]["rows"], 69'050);
  EXPECT_EQ(labels_of(by_size).back(), "950 to under 1000");
}

TEST(Score, PeriodsAreCalendarOnes) {
  const Analysis fit("ridge+round", sample_csv(), {.features = {"x1"}});
  const std::string csv =
      "x1,on\n1,2023-12-31\n1,2024-01-01 09:30\n1,2024-01-07\n1,2024-04-01\n1,\n";
  const auto labels = [&](lab::Period period) {
    return join(labels_of(score_of(fit, csv, {.by = "on", .period = period})));
  };
  EXPECT_EQ(labels(lab::Period::week),
            "week of 2023-12-25, week of 2024-01-01, week of 2024-04-01, (missing)");
  EXPECT_EQ(labels(lab::Period::quarter), "2023 Q4, 2024 Q1, 2024 Q2, (missing)");
  EXPECT_EQ(labels(lab::Period::year), "2023, 2024, (missing)");
  EXPECT_THAT(error_of([&] { score_of(fit, csv, {.by = "x1", .period = lab::Period::day}); }),
              mentions("needs a column of dates"));
}

TEST(Drift, NeedsNoTargetAndIsTheDistanceBetweenDistributions) {
  const Analysis fit("ridge+round", sample_csv(4'000));
  std::string csv = edited(sample_csv(3'000, 4, 2), [](auto& cells, std::size_t row) {
    cells[0] = to_text(std::stod(cells[0]) + 1);
    if (row % 5 == 0) cells[1] = "";
    if (row % 3 == 1) cells[2] = "north";
  });
  csv.replace(csv.find(",y\n"), 3, ",other\n");
  const Json scores = score_of(fit, csv);
  EXPECT_TRUE(scores["metrics"].empty());
  const Json& drift = scores["drift"];
  // Two normal distributions a deviation apart differ most at the middle, by 0.383.
  const std::vector<std::tuple<std::string, double, std::string>> expected{
      {"x1", 0.383, "are above"},
      {"site", 1.0 / 3, "against 33% in training"},
      {"x2", 0.2, "20% are missing"}};
  for (std::size_t c = 0; c < expected.size(); ++c) {
    EXPECT_EQ(drift[c]["column"], std::get<0>(expected[c]));
    EXPECT_NEAR(drift[c]["drift"], std::get<1>(expected[c]), 0.025);
    EXPECT_THAT(drift[c]["change"].get<std::string>(), mentions(std::get<2>(expected[c])));
  }
  EXPECT_THAT(lab::score_text(scores.dump()), mentions("3 of 4 columns drifted"));
}

TEST(Drift, SeesAMoveAmongManySmallCategories) {
  std::string train = "shop,y\n";
  std::string fresh = "shop\n";
  for (int i = 0; i < 3'000; ++i) {
    train += concat("s", i % 300 < 200 ? i % 100 : i % 100 + 100, ",", i % 4, "\n");
    fresh += concat("s", 100 + i % 100, "\n");
  }
  EXPECT_NEAR(score_of(Analysis("ridge+round", train), fresh)["drift"][0]["drift"], 2.0 / 3, 1e-9);
}

TEST(Drift, RowsLikeTheTrainingRowsSeldomPassForIt) {
  int alarms = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const Analysis fit("ridge+round", sample_csv(40 * seed, 4, seed));
    alarms += score_of(fit, sample_csv(1'300 - 40 * seed, 4,
                                       100 + seed))["drift"][0]["beyond_noise"] == true
                  ? 1
                  : 0;
  }
  EXPECT_LE(alarms, 3);
}

}  // namespace
}  // namespace ordkit::test

// Scores that hold for new rows: groups, dates, copies, row numbers, weights and verdicts.
#include <set>

#include "ordkit/lab/explain.hpp"
#include "ordkit/lab/render.hpp"
#include "support/comparing.hpp"
#include "support/property.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

std::filesystem::path scores_file(const std::string& name) {
  return source_path("fixtures/faults/scores") / (name + ".csv");
}

lab::Table scores_table(const std::string& name, lab::TableOptions options = {},
                        const Context& where = context()) {
  options.target = "y";
  return lab::read_table(scores_file(name), options, where);
}

bool beats_baseline(const Json& comparison) {
  const Json baseline = find(comparison["models"], "spec", "baseline");
  return baseline.contains("behind") && baseline["behind"]["beyond_noise"];
}

const std::vector<std::string>& memorisers() {
  static const std::vector<std::string> specs{"knn+round", "cumulative-forest(trees=30)"};
  return specs;
}

TEST(Scores, NothingCarriesOverToANewPatientButAKnownOneIsForecast) {
  EXPECT_FALSE(beats_baseline(comparison_of(
      scores_table("groups-and-dates", {.time = "date", .group = "patient"}), memorisers())));
  EXPECT_TRUE(beats_baseline(comparison_of(
      scores_table("groups-and-dates", {.time = "date", .ignore = {"patient"}}), memorisers())));
}

TEST(Scores, ATestFileIsToldWhatItSharesWithTraining) {
  const lab::TableOptions options{.target = "y", .time = "day", .group = "g"};
  std::string train = "g,day,a,b,y\n";
  for (int i = 0; i < 30; ++i) {
    train += concat("p", i % 6, ",", i, ",", i + 0.5, ",", i * i % 31, ",", i % 3, "\n");
  }
  const Scratch folder;
  const Host host;
  lab::Design::held_out(
      read_text(train, options),
      folder.write("test.csv",
                   "g,day,a,b,y\np1,40,3.3,1,0\np2,28,7.1,2,1\nq,3,9.2,3,1\nq,2,2.5,4,2\n"),
      options, host.context());
  EXPECT_THAT(host.said(), mentions("1 of 4 test rows duplicate", "2 of 4 test rows are in a group",
                                    "3 of 4 test rows are earlier"));
}

TEST(Scores, CopiedNoiseIsNoiseAndItsMarginCountsEachRowOnce) {
  const Json json = comparison_of(scores_table("copied-noise"), memorisers());
  EXPECT_FALSE(beats_baseline(json));
  EXPECT_EQ(json["resampled"]["count"], 150);
}

TEST(Scores, CopiesDoNotMisleadAutosOwnFolds) {
  const auto design = lab::Design::held_out(
      scores_table("copied-rows"), scores_file("copied-rows-test"), {.target = "y"}, context());
  EXPECT_LT(comparison_of(design, {.models = {"auto"}})["models"][0]["metrics"]["mae"], 0.67);
}

TEST(Scores, RowNumbersAreLeftOutAndMeasurementsAreNot) {
  EXPECT_THAT(scores_table("sorted-ids").features.names(), testing::ElementsAre("a", "b", "c"));
  EXPECT_EQ(scores_table("sorted-ids", {.features = {"id", "a"}}).features.columns.size(), 2);
  for_all(20, 400, [](Random& random, std::size_t size) {
    const std::size_t rows = size + 300;
    std::vector<double> incomes(rows);
    for (double& income : incomes) income = std::round(1e9 * std::exp(random.normal()));
    std::ranges::sort(incomes);
    const std::vector<std::size_t> shuffled = random.permutation(rows + rows / 4);
    std::string csv = "holes,falling,batches,shuffled,CaseID,income,world rank,age,store_id,y\n";
    for (std::size_t i = 0, holes = 0; i < rows; ++i) {
      csv += concat(holes += 1 + random.below(40), ",", 5 * (rows - i), ",", i + i / 150 * 10'000,
                    ",", shuffled[i], ",", 977 * shuffled[i / 2], ",", incomes[i], ",", shuffled[i],
                    ",", 20 + i / 10, ",", i % 7, ",", 3 * i / rows, "\n");
    }
    EXPECT_THAT(read_text(csv).features.names(),
                testing::ElementsAre("income", "world rank", "age", "store_id"));
  });
}

TEST(Scores, CountsGiveWhatTheExpandedTableGives) {
  const lab::Table counts = scores_table("counts", {.weight = "w"});
  const lab::Table expanded = scores_table("counts-expanded");
  const auto scores_on = [](const lab::Table& table) {
    const Json json = comparison_of(table, {"ordered-logit", "knn+exact", "forest(trees=9)+round"});
    std::vector<double> figures;
    for (const Json& model : json["models"]) {
      figures.insert(figures.end(), {model["metrics"]["mae"], model["margin"]});
    }
    return figures;
  };
  EXPECT_EQ(scores_on(counts), scores_on(expanded));

  const auto explained = [](const lab::Table& table, const std::string& name) {
    const Json json =
        parse_json(lab::explain(lab::Model::fit(table, "ordered-logit", {}, context()),
                                {.data = scores_file(name)}, Host().job));
    return std::vector<double>{json["mae"], json["importance"][0]["mae_increase"],
                               json["effects"][0]["level"], json["effects"][2]["level"]};
  };
  const std::vector<double> figures = explained(counts, "counts");
  EXPECT_NEAR(figures[0], 0.752, 0.0005);
  EXPECT_THAT(figures, testing::Pointwise(testing::DoubleNear(1e-9),
                                          explained(expanded, "counts-expanded")));
}

TEST(Scores, ACrossTableOfCountsShowsItsSignalAtAnySize) {
  for (const int scale : {1, 100'000}) {
    std::string csv = "a,b,y,n\n";
    for (int cell = 0; cell < 36; ++cell) {
      const int a = cell / 12;
      csv += concat("a", a, ",b", cell / 3 % 4, ",", cell % 3, ",",
                    scale * (cell % 3 == a ? 40 : 12 + cell % 5), "\n");
    }
    const Json json =
        comparison_of(read_text(csv, {.weight = "n"}), {"cumulative-forest(trees=9)"});
    EXPECT_EQ(json["weight_kind"], "counts");
    EXPECT_TRUE(beats_baseline(json));
    EXPECT_NEAR(json["models"][0]["metrics"]["mae"], 0.55, 0.02);
  }
}

TEST(Scores, ARespondentWithARoundedSurveyWeightIsNotTestedOnItself) {
  Random random(1);
  std::string csv = "age,sex,school,w,y\n";
  for (int i = 0; i < 400; ++i) {
    csv += concat(20 + random.below(60), ",", random.below(2), ",", random.below(5), ",",
                  500 + random.below(4'500), ",", random.below(5), "\n");
  }
  const Host host;
  EXPECT_FALSE(
      beats_baseline(comparison_of(read_text(csv, {.weight = "w"}, host.context()), memorisers())));
  EXPECT_THAT(host.said(), mentions("look like survey weights"));
}

TEST(Scores, TheUnitOfSamplingWeightsChangesNothing) {
  const auto probabilities = [](double unit, WeightKind kind) {
    std::vector<std::string> lines = split(sample_csv(), '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
      lines[i] += i == 0 ? ",w" : concat(",", unit * static_cast<double>(1 + i % 4));
    }
    const lab::Table table = read_text(join(lines, "\n"), {.weight = "w", .weight_kind = kind});
    return lab::Model::fit(table, "ordered-logit(l2=20)", {}, context())
        .predict(read_text(sample_csv()).features, context())
        .probabilities.release();
  };
  const auto small = probabilities(0.001, WeightKind::by_value);
  const auto equals_small = testing::Pointwise(testing::DoubleNear(1e-9), small);
  EXPECT_THAT(probabilities(5'000.5, WeightKind::by_value), equals_small);
  EXPECT_THAT(probabilities(1, WeightKind::sampling), equals_small);
  EXPECT_THAT(probabilities(0.4, WeightKind::counts), equals_small);  // Their mean is 1.
  EXPECT_THAT(probabilities(0.1, WeightKind::counts), testing::Not(equals_small));
}

TEST(Scores, BalanceMovesTheDecisionAndNoProbability) {
  std::string csv = "x,y\n";
  Random random(1);
  for (int i = 0; i < 400; ++i) {
    const double x = random.normal();
    csv += concat(x, ",", std::clamp(std::floor(x + random.normal()), 0.0, 2.0), "\n");
  }
  const lab::Table table = read_text(csv);
  for (const auto& [spec, is_mode] :
       {std::pair("ordered-logit", false), std::pair("ordered-logit(decision=mode)", true),
        std::pair("corn(epochs=5,decision=native)", false)}) {
    const auto model = lab::Model::fit(table, spec, {.balance = true}, context());
    const auto plain = lab::Model::fit(table, spec, {}, context());
    const auto [ranks, p] = model.predict(table.features, context());
    EXPECT_EQ(p, plain.predict(table.features, context()).probabilities);
    EXPECT_EQ(model.component().report().json(), plain.component().report().json());
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      std::array<double, 3> costs{};
      for (std::size_t cell = 0; cell < 9; ++cell) {
        const std::size_t truth = cell / 3;
        const double distance =
            std::abs(static_cast<double>(truth) - static_cast<double>(cell % 3));
        costs[cell % 3] += p(i, truth) / model.level_weights()[truth] *
                           (is_mode ? std::min(distance, 1.0) : distance);
      }
      EXPECT_EQ(ranks[i], std::ranges::min_element(costs) - costs.begin()) << spec;
    }
  }
}

TEST(Scores, TheOrderOfTheRowsChangesNoPredictionOfKnn) {
  const auto predictions = [](const lab::Table& table, const lab::Table& queries) {
    return lab::Model::fit(table, "knn+round", {}, context()).predict(queries.features, context());
  };
  const lab::Table sorted = scores_table("ties-sorted");
  EXPECT_EQ(predictions(sorted, sorted), predictions(scores_table("ties-shuffled"), sorted));
  for_all(20, 300, [&](Random& random, std::size_t size) {
    std::vector<std::string> lines(size + 60);
    const std::size_t sites = random.below(2) == 0 ? 3 : 19;
    for (std::string& line : lines) {
      line = concat(random.below(7), ".1,", random.below(3), ",s", random.below(sites), ",",
                    random.below(4));
    }
    const lab::Table first = read_text("a,b,site,y\n" + join(lines, "\n"));
    random.shuffle(lines);
    EXPECT_EQ(predictions(read_text("a,b,site,y\n" + join(lines, "\n")), first),
              predictions(first, first));
  });
}

TEST(Scores, AnUndefinedMetricNamesNoWinner) {
  const auto design = lab::Design::held_out(
      scores_table("one-level-train"), scores_file("one-level-test"), {.target = "y"}, context());
  for (const Metric metric : {Metric::qwk, Metric::somers_d}) {
    const Json json = comparison_of(design, {.models = {"ordered-logit"}, .metric = metric});
    EXPECT_THAT(lab::comparison_text(json.dump()), mentions("is undefined", "no model is best"));
    EXPECT_FALSE(json["models"][0].contains("rank"));
  }
  EXPECT_THAT(
      comparison_of(design, {.models = {"ridge+round"}, .metric = Metric::rps})["verdict"].dump(),
      mentions("Only baseline could be scored"));
}

TEST(Scores, ACollinearColumnHasNoEffectToShow) {
  std::string csv = "x,twice,y\n";
  for (int i = 0; i < 60; ++i) {
    csv += concat(i % 10, ",", i % 10 * 2, ",", (i % 10 + i % 7) / 5, "\n");
  }
  const Scratch folder;
  const std::string json =
      lab::explain(lab::Model::fit(read_text(csv), "ordered-logit", {}, context()),
                   {.data = folder.write("rows.csv", csv)}, Host().job);
  EXPECT_GT(parse_json(json)["effects"][0]["level"], 0.1);
  EXPECT_TRUE(parse_json(json)["effects"][1]["level"].is_null());
  EXPECT_THAT(lab::explanation_text(json), mentions("not estimated"));
}

/// The level and the features belong to a unit, and nothing carries over to a new unit.
std::string noise_csv(const std::string& trait, Random& random) {
  std::string csv = "unit,day,a,b,n,y\n";
  const bool is_cross_table = trait == "cross table";
  for (std::size_t unit = 0; unit < (is_cross_table ? 300 : 40); ++unit) {
    const auto draw = [&] {
      return is_cross_table ? static_cast<double>(random.below(4)) : random.normal();
    };
    const std::array cells{draw(), draw()};
    const std::size_t level = random.below(4);
    const bool has_counts = trait == "counts";
    const double jitter = trait == "copies" || has_counts || is_cross_table ? 0 : 0.01;
    for (std::size_t visit = 0; visit < (has_counts || is_cross_table ? 1 : 6); ++visit) {
      csv += concat(unit, ",", trait == "dates" ? unit : visit, ",",
                    cells[0] + jitter * random.normal(), ",", cells[1], ",",
                    has_counts ? 1 + random.below(9) : 1, ",", level, "\n");
    }
  }
  return csv;
}

TEST(Scores, OnNoiseNoModelBeatsTheBaselineMoreOftenThanByChance) {
  // A fast member of each family. `./run bench noise` runs every default model.
  const std::vector<std::string> specs{"ridge+exact", "knn+round", "ordered-logit",
                                       "cumulative-forest(trees=10)", "corn(epochs=3,hidden=[8])"};
  const std::map<std::string, lab::TableOptions> traits{
      {"groups", {.group = "unit"}},
      {"dates", {.time = "day"}},
      {"groups and dates", {.time = "day", .group = "unit"}},
      {"copies", {}},
      {"counts", {.weight = "n"}},
      {"cross table", {.weight = "n"}}};
  Random random(1);
  int all_wins = 0;
  for (auto [trait, options] : traits) {
    options.features = {"a", "b"};
    int wins = 0;
    for (int run = 0; run < 12; ++run) {
      const auto design = design_of(read_text(noise_csv(trait, random), options));
      const Metric metric = run % 2 == 0 ? Metric::mae : Metric::qwk;
      wins += beats_baseline(comparison_of(design, {.models = specs, .metric = metric})) ? 1 : 0;
    }
    // At a rate of 1 in 40, either bound fails about once in 300 seeds.
    EXPECT_LE(wins, 2) << trait;
    all_wins += wins;
  }
  EXPECT_LE(all_wins, 6);
}

TEST(Scores, ErasEqualRowsAreNoCopies) {
  const auto folder = public_data();
  if (!folder) GTEST_SKIP() << "no public data";
  const auto design = design_of(
      lab::read_table(*folder / "suite/era.csv", {.target = "y", .ignore = {"fold"}}, context()));
  EXPECT_TRUE(design.copies.are_all_alone());
}

}  // namespace
}  // namespace ordkit::test

// The bound predictor, its intervals, and the reasons for a row.
#include <numeric>

#include "ordkit/lab/reasons.hpp"
#include "ordkit/lab/row.hpp"
#include "ordkit/sdk/conformal.hpp"
#include "ordkit/sdk/subset.hpp"
#include "support/analysis.hpp"
#include "support/property.hpp"

namespace ordkit::test {
namespace {

using lab::Cell;

/// Columns x1, x2, ... and y, in which the first three interact.
std::string interacting_csv(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  const Matrix x = normal_matrix(rows, columns + 1, seed);
  std::string csv;
  for (std::size_t j = 0; j < columns; ++j) csv += concat("x", j + 1, ",");
  csv += "y\n";
  for (std::size_t i = 0; i < rows; ++i) {
    const double latent =
        x(i, 0) + x(i, 0) * x(i, 1) * x(i, 2) + x(i, columns - 1) + x(i, columns) / 2;
    csv += concat(join(x.row(i).first(columns), ","), ",",
                  10 * std::clamp(std::lround(latent), -2L, 3L), "\n");
  }
  return csv;
}

TEST(Predictor, CellsGiveWhatAFileGivesHoweverTheyAreSpelled) {
  const Analysis fit("ordinal-boost", sample_csv(300));
  const auto expected =
      fit.predict("x1,x2,site,day\n0.5,-1,east,2024-01-12\n,2,west,2024-01-25\n1,1,nowhere,\n",
                  {.probabilities = true});
  lab::Predictor predictor = fit.model.bind({"Day", "spare", "site", "x2", "x1"});
  const std::array<Cell, 15> cells{"12 Jan 2024", "?",    "East ",   -1.0, "0.5",
                                   "2024-01-25",  7.0,    "west",    "2",  "NA",
                                   Cell(),        Cell(), "nowhere", 1.0,  " 1"};
  std::vector<Rank> ranks(3);
  Matrix p(3, 4);
  predictor.predict(cells, {ranks, p.cells()}, context());
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(concat(fit.model.label(ranks[i]), ",", join(p.row(i), ",")),
              join(expected[i + 1], ","));
  }
}

TEST(Predictor, ABlankThatTrainingNeverHadWidensTheIntervalByWhatItCouldBe) {
  for (const char* spec : {"conformal(ordered-logit)", "conformal(ridge+round)"}) {
    const Analysis fit(spec, interacting_csv(600, 5, 1));
    const auto ends = [&](const std::string& row) {
      const auto cells = fit.predict("x1,x2,x3,x4,x5\n" + row + "\n", {.interval = 0.5})[1];
      return std::pair(std::stod(cells[1]), std::stod(cells[2]));
    };
    const auto [low, high] = ends(",0,0,0,");
    for (const char* row : {"2,0,0,0,2", "-2,0,0,0,-2", "2,0,0,0,-2"}) {
      EXPECT_LE(low, ends(row).first) << spec << row;
      EXPECT_GE(high, ends(row).second) << spec << row;
    }
    // The level has nothing to do with x4.
    EXPECT_LE(ends("0,0,0,,0").second - ends("0,0,0,,0").first, 20) << spec;
  }
}

TEST(Predictor, NumbersInAnyLayoutAndBatchGiveTheSame) {
  for (const char* spec :
       {"ordinal-boost(leaves=vector)", "cumulative-forest(trees=20)", "corn(epochs=3)"}) {
    const Analysis fit(spec, interacting_csv(200, 3, 1));
    const Matrix rows = normal_matrix(300, 3, 2);
    const Prediction whole = fit.model.component().predict(rows, context());
    Matrix reversed(3, 300);
    for (std::size_t i = 0; i < rows.cells().size(); ++i) {
      reversed(2 - i % 3, i / 3) = rows.cells()[i];
    }
    Matrix padded(300, 5, HUGE_VAL);
    for (std::size_t i = 0; i < 300; ++i) std::ranges::copy(rows.row(i), &padded(i, 1));
    const auto expect_same = [&](const std::vector<std::string>& names, lab::NumberRows given) {
      lab::Predictor predictor = fit.model.bind(names);
      for (const std::size_t count : {1, 5, 20, 300}) {
        std::vector<Rank> ranks(count);
        std::vector<double> p(count * 6);
        predictor.predict(given, {ranks, p}, context());
        EXPECT_TRUE(std::ranges::equal(p, whole.probabilities.cells().first(p.size())))
            << spec << join(names) << count;
      }
    };
    expect_same({"x1", "x2", "x3"}, {rows.cells().data(), 3});
    expect_same({"x3", "x2", "x1"}, {reversed.cells().data(), 1, 300});
    expect_same({"x1", "x2", "x3"}, {&reversed(2, 0), 1, -300});
    expect_same({"x1", "x2", "x3", "spare"}, {&padded(0, 1), 5});
    expect_same({"spare", "x1", "x2", "x3"}, {padded.cells().data(), 5});
  }
}

TEST(Predictor, NumbersThatNeedNoCopyAreCheckedAndCountedToo) {
  constexpr std::size_t count = 200'000;  // More than are answered at once.
  const Analysis fit("ridge+round", interacting_csv(300, 5, 1));
  const Host host;
  lab::Predictor predictor = fit.model.bind(lab::names_of(fit.model.schema()));
  Matrix rows(count, 5, 1);
  std::vector<Rank> ranks(count);
  const auto predict = [&] {
    predictor.predict({rows.cells().data(), 5}, {ranks}, host.context());
  };
  for (std::size_t i = 0; i < count; i += 4) rows(i, 4) = lab::missing_value;
  rows(count - 2, 1) = -999;
  predict();
  predictor.warn_of_unlike_rows(host.context());
  EXPECT_THAT(
      join(host.job.take_messages(), "\n", [](const Message& said) { return said.text; }),
      mentions("199999, column 'x2': '-999' is far", "'x5' is missing in 50000 of 200000 rows"));
  rows(count - 1, 2) = -HUGE_VAL;
  EXPECT_THAT(error_of(predict), mentions("200000, column 'x3'", "is infinite"));
}

TEST(Predictor, RefusesAndWarnsAsAFileDoes) {
  const Analysis fit("ridge+round", sample_csv(300), {.features = {"x1", "site"}});
  EXPECT_THAT(error_of([&] { static_cast<void>(fit.model.bind({"x1"})); }),
              mentions("lacks the column 'site'"));
  const Host host;
  lab::Predictor predictor = fit.model.bind({"x1", "site"});
  Rank rank = 0;
  const auto predict = [&](Cell x, Cell site, lab::Answers room = {}) {
    room.ranks = {&rank, 1};
    predictor.predict(std::array{x, site}, room, host.context());
    predictor.warn_of_unlike_rows(host.context());
    predictor.forget_rows();
    return join(host.job.take_messages(), "\n", [](const Message& said) { return said.text; });
  };
  EXPECT_EQ(predict(0.5, "east"), "");
  for (int again = 0; again < 2; ++again) {
    EXPECT_THAT(predict(-999.0, "east"), mentions("'x1': '-999' is far outside"));
  }
  EXPECT_THAT(predict(0.5, "south"), mentions("'south' was not seen"));
  EXPECT_THAT(error_of([&] { predict("tall", "east"); }), mentions("'x1': 'tall' is not a number"));
  EXPECT_THAT(error_of([&] { predict(HUGE_VAL, "east"); }), mentions("is infinite"));
  std::array<double, 4> p{};
  EXPECT_THAT(error_of([&] { predict(0.5, "east", {.probabilities = p}); }),
              mentions("gives no probabilities"));
  Interval interval{};
  EXPECT_THAT(error_of([&] { predict(0.5, "east", {.intervals = {&interval, 1}}); }),
              mentions("fit conformal(ridge+round)"));
}

class EachModelWithIntervals : public testing::TestWithParam<const char*> {};

TEST_P(EachModelWithIntervals, CoversWhatIsAskedAndLittleMore) {
  const auto model =
      fit_component<OrdinalModel>(GetParam(), synthetic(3'000, 2, 30, 1, 0.3).data(), context());
  const Rows test = synthetic(10'000, 2, 30, 2, 0.3);
  const Prediction prediction = model->predict(test.features, context());
  for (const double coverage : {0.5, 0.8, 0.95}) {
    double covered = 0;
    for (std::size_t i = 0; i < test.ranks.size(); ++i) {
      const auto p =
          model->has_probabilities() ? prediction.probabilities.row(i) : std::span<const double>();
      const auto [low, high] = intervals_of(*model)->around(prediction.ranks[i], p, coverage);
      covered += low <= test.ranks[i] && test.ranks[i] <= high ? 1e-4 : 0;
    }
    EXPECT_GT(covered, coverage - 0.015);
    // Without probabilities, an interval grows by a whole level for every row at once.
    EXPECT_LT(covered, coverage + (model->has_probabilities() ? 0.05 : 0.1));
  }
}

// A small forest's own probabilities are far too sure, and a strong penalty's far too unsure.
INSTANTIATE_TEST_SUITE_P(Shipped, EachModelWithIntervals,
                         testing::Values("conformal(cumulative-forest(trees=5))",
                                         "conformal(ordered-logit(l2=3000))",
                                         "conformal(ridge+round)",
                                         "tuned(conformal(ridge+round),trials=2)",
                                         "auto(members=[ordered-logit,baseline])"));

TEST(Conformal, PredictsAsItsModelDoesAndSpansTheScaleWhenRowsAreTooFew) {
  const std::string csv = sample_csv(40);
  const lab::TableOptions options{.features = {"x1", "x2"}};
  const Analysis wrapped("conformal(ordered-logit)", csv, options);
  EXPECT_EQ(wrapped.predict(csv, {.confidence = 0.9}),
            Analysis("ordered-logit", csv, options).predict(csv, {.confidence = 0.9}));
  const auto lines = wrapped.predict("x1,x2\n2,0\n", {.probabilities = true, .interval = 0.99});
  EXPECT_THAT(std::span(lines[0]).first(4),
              testing::ElementsAre("prediction", "low", "high", "p_1"));
  EXPECT_THAT(std::span(lines[1]).first(3), testing::ElementsAre("4", "1", "4"));
  EXPECT_THAT(error_of([&] { static_cast<void>(wrapped.predict(csv, {.interval = 90})); }),
              mentions("between 0 and 1"));
}

TEST(Conformal, CountsCalibrateAsTheRowsThatTheyStandFor) {
  Rows rows = synthetic(4, 1, 5);
  rows.ranks = {2, 3, 4, 0};
  rows.weights = {800, 150, 40, 10};
  const HeldOutPrediction held_out{{0, 1, 2, 3}, {{2, 2, 2, 2}}};
  const ConformalIntervals intervals(rows.data(), {&held_out, 1});
  const auto ends = [&](double coverage) {
    const auto [low, high] = intervals.around(2, {}, coverage);
    return std::pair(low, high);
  };
  EXPECT_EQ(ends(0.75), std::pair(2, 2));
  EXPECT_EQ(ends(0.9), std::pair(2, 3));
  EXPECT_EQ(ends(0.97), std::pair(2, 4));
  EXPECT_EQ(ends(0.995), std::pair(0, 4));
}

TEST(Conformal, AllowsForGroupsThatErrTogether) {
  Rows rows = synthetic(1'000, 1, 3);
  HeldOutPrediction held_out{lab::all_rows(1'000), {std::vector<Rank>(1'000, 1)}};
  for (std::size_t i = 0; i < 1'000; ++i) rows.ranks[i] = i < 150 ? 2 : 1;
  const auto high = [&] {
    return ConformalIntervals(rows.data(), {&held_out, 1}).around(1, {}, 0.8).high;
  };
  EXPECT_EQ(high(), 1);
  // 17 right groups of 20 do not show 80%.
  for (std::int64_t i = 0; i < 1'000; ++i) rows.groups.push_back(i / 50);
  EXPECT_EQ(high(), 2);
}

TEST(Predictor, TextIsReadWithTheTrainingFilesDecimalMark) {
  std::string csv = "x;y\n";
  for (int i = 0; i < 60; ++i) csv += concat(i % 3, ",", i % 7, ";", i % 3, "\n");
  const Analysis fit("ridge+round", csv);
  lab::Predictor predictor = fit.model.bind({"x"});
  Rank rank = 0;
  const auto predict = [&](Cell cell) { predictor.predict({&cell, 1}, {{&rank, 1}}, context()); };
  predict("1,234");
  EXPECT_EQ(rank, 1);
  EXPECT_THAT(error_of([&] { predict("1.234"); }), mentions("--decimal"));
}

/// The definition: a column's mean gain over all the orders in which the columns can join.
std::vector<double> by_every_order(const lab::Model& model, std::span<const double> typical,
                                   std::span<const double> row) {
  std::vector<std::size_t> order = lab::all_rows(row.size());
  std::vector<double> sums(row.size());
  double orders = 0;
  do {
    Matrix path(row.size() + 1, row.size());
    std::ranges::copy(typical, path.row(0).begin());
    for (std::size_t step = 0; step < order.size(); ++step) {
      std::ranges::copy(path.row(step), path.row(step + 1).begin());
      path(step + 1, order[step]) = row[order[step]];
    }
    const auto [ranks, p] = model.component().predict(path, context());
    const auto level = [&, &chosen = ranks, &shares = p](std::size_t i) {
      const std::vector<double>& values = model.levels().values;
      if (shares.rows() == 0) return values[static_cast<std::size_t>(chosen[i])];
      return std::inner_product(values.begin(), values.end(), shares.row(i).begin(), 0.0);
    };
    for (std::size_t step = 0; step < order.size(); ++step) {
      sums[order[step]] += level(step + 1) - level(step);
    }
    ++orders;
  } while (std::ranges::next_permutation(order).found);
  for (double& sum : sums) sum /= orders;
  return sums;
}

TEST(Reasons, EqualTheMeanOverEveryOrder) {
  for (const char* spec : {"ordinal-boost", "knn+round"}) {
    const Analysis fit(spec, interacting_csv(400, 5, 1));
    const lab::Reasons reasons(fit.model, 0, context());
    Matrix rows = normal_matrix(6, 5, 2);
    rows(0, 1) = missing;
    rows(1, 2) = reasons.typical_row()[2];
    const Matrix values = reasons.of(rows, context());
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      EXPECT_THAT(values.row(i), testing::Pointwise(testing::DoubleNear(1e-9),
                                                    by_every_order(fit.model, reasons.typical_row(),
                                                                   rows.row(i))));
    }
  }
}

TEST(Reasons, SampledOnesAddUpAndAreCloseToTheExact) {
  // Only four of the columns count, so their exact values are those of a row that has only them.
  const Analysis fit("ordered-logit(formula='.+x1:x2:x3')", interacting_csv(3'000, 25, 1));
  const lab::Reasons reasons(fit.model, 0, context());
  const Matrix rows = normal_matrix(30, 25, 2);
  Matrix few = rows;
  for (std::size_t i = 0; i < few.rows(); ++i) {
    std::copy_n(reasons.typical_row().begin() + 3, 21, few.row(i).begin() + 3);
  }
  const Matrix values = reasons.of(rows, context());
  const Matrix exact = reasons.of(few, context());
  const std::vector<double> levels = lab::expected_levels(fit.model, rows, context());
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    EXPECT_NEAR(std::reduce(values.row(i).begin(), values.row(i).end(), reasons.base()), levels[i],
                1e-9);
    EXPECT_EQ(reasons.of(rows.view().slice(i, i + 1), Host(1).context()),
              Matrix(values.view().slice(i, i + 1)));
    for (const std::size_t j : {0, 1, 2, 24}) {
      error += std::abs(values(i, j) - exact(i, j));
      size += std::abs(exact(i, j));
    }
  }
  EXPECT_LT(error, 0.1 * size);
}

TEST(Reasons, ACategoryGetsOneColumnEvenFromAPluginThatTakesIndicators) {
  std::string csv = "base,kind,y\n";
  for (int i = 0; i < 90; ++i) {
    csv += concat(i % 7, ",", std::array{"a", "a", "b", "c"}[i % 4], ",", i % 4 / 3, "\n");
  }
  const auto lines = Analysis("plain-c+round", csv).predict("base,kind\n3,a\n", {.why = true});
  EXPECT_THAT(lines[0],
              testing::ElementsAre("prediction", "why_base", "why_base_column", "why_kind"));
  EXPECT_THAT(lines[1], testing::ElementsAre(lines[1][0], lines[1][0], "0", "0"));
}

Json explain_first(const Analysis& fit, const std::string& csv, const std::string& like = "") {
  return parse_json(
      lab::explain_row(fit.model, fit.scratch.write("one.csv", csv), like, {}, fit.host.job));
}

TEST(OneRow, TippingPointsAreTheNearestThatAScanFinds) {
  const Analysis fit("ordered-logit(formula='poly(x1,2)+x2+x3')", interacting_csv(500, 3, 1));
  for_all(8, 1, [&](Random& random, std::size_t /*size*/) {
    const Matrix row = normal_matrix(1, 3, random.next());
    const Rank own = fit.model.component().predict(row, context()).ranks[0];
    const Json explained = explain_first(fit, "x1,x2,x3\n" + join(row.row(0), ",") + "\n");
    for (const Json& column : explained["columns"]) {
      const auto j = static_cast<std::size_t>(column["column"].get<std::string>()[1] - '1');
      const std::vector<double>& quantiles = fit.model.summaries()[j].quantiles;
      Matrix scan = gather_rows(row, std::vector<std::size_t>(20'001));
      for (std::size_t i = 0; i < scan.rows(); ++i) {
        scan(i, j) = std::lerp(std::min(quantiles.front(), row(0, j)),
                               std::max(quantiles.back(), row(0, j)), static_cast<double>(i) / 2e4);
      }
      const std::vector<Rank> ranks = fit.model.component().predict(scan, context()).ranks;
      for (const auto& [key, sign] : {std::pair("rises", 1), std::pair("falls", -1)}) {
        double nearest = HUGE_VAL;
        for (std::size_t i = 0; i < ranks.size(); ++i) {
          if (sign * (ranks[i] - own) > 0) {
            nearest = std::min(nearest, std::abs(scan(i, j) - row(0, j)));
          }
        }
        ASSERT_EQ(column[key].is_null(), std::isinf(nearest)) << column;
        if (std::isinf(nearest)) continue;
        Matrix there = row;
        there(0, j) = std::stod(column[key]["at"].get<std::string>());
        EXPECT_NEAR(std::abs(there(0, j) - row(0, j)), nearest, 0.002);
        EXPECT_EQ(column[key]["to"],
                  fit.model.label(fit.model.component().predict(there, context()).ranks[0]));
      }
    }
  });
}

TEST(OneRow, WholeNumbersCategoriesAndNeighboursFollowWhatMatters) {
  std::string csv = "name,hp,noise,kind,y\n";
  Random random(1);
  for (int i = 0; i < 600; ++i) {
    const std::size_t hp = 10 * static_cast<std::size_t>(i % 100) + random.below(10);
    const std::size_t kind = random.below(3);
    csv += concat("m", i, ",", hp, ",", random.normal(), ",",
                  std::array{"elf", "orc", "boss"}[kind], ",", hp / 500 + kind / 2, "\n");
  }
  const Analysis fit("conformal(boost+round)", csv, {.ignore = {"name"}});
  const Json row = explain_first(fit, "name,hp,noise,kind\nOgre,120,0,orc\n", fit.path);
  EXPECT_EQ(row["prediction"], "0");
  EXPECT_EQ(row["interval"], (Json{{"coverage", 0.9}, {"low", "0"}, {"high", "0"}}));
  std::map<std::string, Json> rises;
  for (const Json& column : row["columns"]) rises[column["column"]] = column["rises"];
  EXPECT_THAT(rises["hp"]["at"].get<std::string>(), testing::MatchesRegex("49.|50."));
  EXPECT_EQ(rises["kind"], (Json{{"at", "boss"}, {"to", "1"}}));
  EXPECT_TRUE(rises["noise"].is_null());
  EXPECT_EQ(row["like"]["columns"].back(), "noise");
  for (const Json& other : row["like"]["rows"]) {
    const std::vector<std::string> line = cells_of(csv).at(other["row"]);
    EXPECT_EQ(other["names"][0][1], line[0]);
    EXPECT_NEAR(std::stod(line[1]), 120, 30);
    EXPECT_EQ(line[3], "orc");
  }
  const Json own =
      parse_json(lab::explain_row(fit.model, fit.path, fit.path, {.row = 7}, fit.host.job));
  EXPECT_NE(own["like"]["rows"][0]["row"], 7);
  EXPECT_THAT(
      error_of([&] { lab::explain_row(fit.model, fit.path, "", {.row = 601}, fit.host.job); }),
      mentions("has 600 rows"));
}

TEST(OneRow, AModelOfFormat1SaysHowToGetWhatItLacks) {
  const std::string folder = source_path("fixtures/saved-models");
  const auto refusal = [&](std::vector<std::string> words) {
    words.insert(words.begin() + 1, folder + "/auto.ordkit");
    words.push_back(folder + "/new.csv");
    return run_ordkit(words).err;
  };
  EXPECT_THAT(refusal({"predict", "--why"}),
              mentions("summary of each training column", "fit it again"));
  EXPECT_THAT(refusal({"explain", "--row", "1", "--data"}), mentions("fit it again"));
  EXPECT_THAT(refusal({"predict", "--interval", "0.9"}),
              mentions("without intervals", "fit it again"));
  const Outcome scored = run_ordkit({"score", folder + "/auto.ordkit", folder + "/train.csv"});
  EXPECT_THAT(scored.out, mentions("macro-mae"));
  EXPECT_THAT(scored.err, mentions("drift needs", "fit it again"));
}

}  // namespace
}  // namespace ordkit::test

#include "ordkit/lab/compare.hpp"

#include "support/comparing.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/property.hpp"
#include "support/reading.hpp"
#include "support/reports.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

using lab::Design;
using lab::Model;

std::shared_ptr<lab::Table> table_of(const std::string& csv,
                                     const lab::TableOptions& options = {.time = "day"}) {
  return std::make_shared<lab::Table>(read_text(csv, options));
}

TEST(Compare, ChangingAFoldsTestRowsChangesNoByteOfItsModel) {
  const std::vector<std::string> specs = every_model();
  for_all(4, 1, [&](Random& random, std::size_t /*size*/) {
    std::vector<std::string> lines = split(sample_csv(120, 4, random.next()), '\n');
    const lab::TableOptions options{.levels = {"1", "2", "3", "4"}, .time = "day"};
    const auto before = table_of(join(lines, "\n"), options);
    const Fold fold =
        Design::split(before, random.below(2) == 0 ? "kfold" : "expanding", 0, context())
            .folds[random.below(5)];
    for (const std::size_t row : fold.test) {
      lines[row + 1] = concat(100 * random.normal(), ",,", random.below(2) == 0 ? "abroad" : "west",
                              ",2031-01-01,", 1 + random.below(4));
    }
    const auto after = table_of(join(lines, "\n"), options);
    for (const std::string& spec : specs) {
      const auto bytes = [&](const lab::Table& table) {
        return Model::fit(table, fold.train, spec, {.balance = true}, context()).to_bytes();
      };
      EXPECT_TRUE(bytes(*before) == bytes(*after)) << spec;
    }
  });
}

TEST(Compare, ATestFileScoresWhatFitAndPredictWouldGiveInLevelValues) {
  const Scratch folder;
  const lab::TableOptions options{.target = "y", .weight = "w"};
  const auto train = table_of("x,w,y\n1,1,0\n2,1,10\n3,1,30\n", options);
  const std::string test = folder.write("test.csv", "Y,extra,X,w\n0,a,2,1\n20,b,3,3\n30,c,3,4\n");
  const Json model = comparison_of(Design::held_out(*train, test, options, context()),
                                   {.models = {"knn(k=1)+round"}})["models"][0];
  EXPECT_DOUBLE_EQ(model["metrics"]["mae"], (10 + 3 * 10) / 8.0);
  EXPECT_FALSE(model["metrics"].contains("rps"));
}

TEST(Compare, ALevelOnlyInTheTestFileIsScoredButNeverPredicted) {
  const Scratch folder;
  const auto train = table_of("x,y\n1,1\n2,2\n4,4\n5,5\n", {});
  const Design design =
      Design::held_out(*train, folder.write("test.csv", "x,y\n3,3\n"), {.target = "y"}, context());
  const Json models = comparison_of(design, {.models = {"ridge+round"}})["models"];
  EXPECT_EQ(models[0]["metrics"]["mae"], 1);
  EXPECT_DOUBLE_EQ(models[1]["metrics"]["rps"], (1 + 4 + 4 + 1) / 16.0 / 4);
}

TEST(Compare, OneValueAndMissingOnesTellTheirRowsApart) {
  for (const char* csv : {"tick,y\nyes,1\n,0\nyes,1\n,0\n", "tick,y\n1,1\n,0\n1,1\n,0\n"}) {
    const auto table = table_of(csv, {});
    for (const char* spec :
         {"ridge+round", "ordered-logit", "forest+round", "boost(min_weight=0)+round"}) {
      EXPECT_EQ(Model::fit(*table, spec, {}, context()).predict(table->features, context()).ranks,
                table->ranks)
          << spec;
    }
  }
}

TEST(Compare, APartOfAModelIsHeardAsItIsInAFit) {
  std::string csv = "x,y\n";
  for (int i = 0; i < 30; ++i) csv += concat(-i, ",", i / 10, "\n");
  const Json json = comparison_of(Design::split(table_of(csv, {}), "kfold", 0, context()),
                                  {.models = {"column+exact"}});
  EXPECT_THAT(json["warnings"].dump(), mentions("x falls as the level rises"));
}

TEST(Compare, BalanceChangesTheDecisionAndNotTheMetrics) {
  std::string csv = "x,y\n";
  for (int i = 0; i < 100; ++i) csv += concat(i % 7, ",", std::max(1, i / 10 - 6), "\n");
  const Design design = Design::split(table_of(csv, {}), "", 0, context());
  EXPECT_DOUBLE_EQ(comparison_of(design, {.models = {"baseline"}})["models"][0]["metrics"]["mae"],
                   0.3);
  EXPECT_DOUBLE_EQ(comparison_of(design, {.models = {"baseline"},
                                          .fit = {.balance = true}})["models"][0]["metrics"]["mae"],
                   0.9);
}

TEST(Compare, MarginsMatchTheStandardErrorOfRowsOrOfWholeGroups) {
  // The baseline is wrong by 1 on 400 of 1,000 rows, and these fill 8 of 20 groups.
  std::string csv = "x,g,y\n";
  for (int i = 0; i < 1'000; ++i) csv += concat(i % 7, ",", i % 20, ",", i % 20 < 8 ? 1 : 0, "\n");
  const Scratch folder;
  const auto margin = [&](const lab::TableOptions& options) {
    const Design design = Design::held_out(*table_of(csv, options), folder.write("test.csv", csv),
                                           options, context());
    return comparison_of(design, {.models = {"baseline"}})["models"][0]["margin"].get<double>();
  };
  EXPECT_NEAR(margin({.target = "y"}) / (1.962 * std::sqrt(0.24 / 999)), 1, 0.07);
  EXPECT_NEAR(margin({.target = "y", .group = "g"}) / (2.093 * std::sqrt(0.24 / 19)), 1, 0.07);
}

TEST(Compare, GapsArePairedAndTheVerdictSaysWhichAreNoise) {
  const Json json =
      comparison_of(Design::split(table_of(sample_csv(400)), "", 0, context()),
                    {.models = {"ridge+round", "ridge(l2=1)+round"}, .metric = Metric::qwk});
  EXPECT_EQ(json["split"], "expanding");
  EXPECT_EQ(json["resampled"]["unit"], "dates");
  const Json& twin = json["models"][1];
  EXPECT_GT(twin["margin"], 0);
  EXPECT_EQ(twin["behind"], Json({{"by", 0}, {"margin", 0}, {"beyond_noise", false}}));
  EXPECT_EQ(json["models"][2]["rank"], 3);
  EXPECT_TRUE(json["models"][2]["behind"]["beyond_noise"]);
  EXPECT_THAT(json["verdict"].get<std::string>(),
              mentions("ridge+round is best", "ridge(l2=1)+round could be noise"));
}

}  // namespace
}  // namespace ordkit::test

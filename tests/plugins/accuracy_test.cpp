// Published and reference figures on the public bestiary.
#include "ordkit/lab/compare.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/reports.hpp"

namespace ordkit::test {
namespace {

TEST(Bestiary, MatchesScikitLearnAndClm) {
  const auto data = public_data();
  if (!data) GTEST_SKIP() << "no public data";
  const Host host;
  const lab::TableOptions options{.target = "level", .time = "published", .ignore = {"book"}};
  const auto design =
      lab::Design::held_out(lab::read_table(*data / "bestiary/train.csv", options, host.context()),
                            *data / "bestiary/test.csv", options, host.context());
  const Json models =
      parse_json(lab::compare(design,
                              {.models = {"knn(k=5,p=2)+round", "ridge+dijkstra", "ordered-logit",
                                          "ordered-logit(decision=mode)"}},
                              host.job)
                     .json)["models"];
  EXPECT_NEAR(models[0]["metrics"]["mae"], 0.540, 0.005);
  EXPECT_LE(models[1]["metrics"]["mae"], 0.365);
  EXPECT_NEAR(models[2]["metrics"]["mae"], 0.324, 0.0005);
  EXPECT_NEAR(models[3]["metrics"]["mae"], 0.318, 0.0005);
  EXPECT_THAT(host.said(), mentions("80 of 845 test rows duplicate"));

  const lab::Model logit =
      lab::Model::fit(*design.train, "ordered-logit(brant=never)", {}, host.context());
  EXPECT_NEAR(scalar(report_of(logit.component()), "log-likelihood"), -1833.135676, 1e-6);

  // As a feature, the book separates levels, and leaves some cuts in wide gaps.
  lab::Model::fit(lab::read_table(*data / "bestiary/train.csv",
                                  {.target = "level", .time = "published"}, host.context()),
                  "ordered-logit(brant=never)", {}, host.context());
  EXPECT_THAT(host.said(), mentions("separates the levels", "get the penalty"));
}

}  // namespace
}  // namespace ordkit::test

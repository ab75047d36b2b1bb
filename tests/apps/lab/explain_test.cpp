#include "ordkit/lab/explain.hpp"

#include "support/reading.hpp"
#include "support/reports.hpp"

namespace ordkit::test {
namespace {

Json explanation_of(const std::string& spec, const std::string& csv,
                    const lab::TableOptions& options = {}) {
  const Scratch folder;
  const auto model = lab::Model::fit(read_text(csv, options), spec, {}, context());
  return parse_json(lab::explain(model, {.data = folder.write("rows.csv", csv)}, Host().job));
}

TEST(Explain, ImportanceAndEffectsMatchAKnownModel) {
  // The level is 2 where the site is b, whatever x is.
  std::string csv = "x,site,y\n";
  for (int i = 0; i < 600; ++i) {
    csv += concat(i / 3 % 10, ",", std::array{"a", "b", "c"}[static_cast<std::size_t>(i % 3)], ",",
                  i % 3 == 1 ? 2 : 0, "\n");
  }
  const Json json = explanation_of("cumulative-forest(trees=5,features=1)", csv);
  ASSERT_EQ(json["importance"].size(), 2);
  EXPECT_EQ(json["importance"][0]["column"], "site");
  EXPECT_NEAR(json["importance"][0]["mae_increase"], 2 * 4.0 / 9, 0.05);
  EXPECT_EQ(json["importance"][1]["mae_increase"], 0);
  const Json to_b = find(json["effects"], "change", "a to b");
  EXPECT_NEAR(to_b["level"], 2, 1e-9);
  EXPECT_NEAR(to_b["probabilities"][0], -1, 1e-9);
  EXPECT_TRUE(find(json["effects"], "column", "x")["level"].is_null());
}

TEST(Explain, DiscreteColumnsShowTheirWholeEffectOnAScaleOfEitherDirection) {
  std::string csv = "flag,tick,count,y\n";
  for (int i = 0; i < 240; ++i) {
    const int count = std::array{0, 1, 1, 2}[static_cast<std::size_t>(i / 4 % 4)];
    csv += concat(i % 2, ",", i / 2 % 2 == 1 ? "x" : "", ",", count, ",",
                  i % 2 + 2 * (i / 2 % 2) + count, "\n");
  }
  for (const auto& levels : {std::vector<std::string>{}, {"5", "4", "3", "2", "1", "0"}}) {
    const Json effects = explanation_of("knn(k=1)+round", csv, {.levels = levels})["effects"];
    EXPECT_NEAR(find(effects, "change", "0 to 1")["level"], 1, 1e-9);
    EXPECT_NEAR(find(effects, "change", "empty to x")["level"], 2, 1e-9);
    // A quarter of the rows are at each end, where one of the two steps changes nothing.
    EXPECT_NEAR(find(effects, "change", "+1")["level"], 0.75, 1e-9);
  }
}

}  // namespace
}  // namespace ordkit::test

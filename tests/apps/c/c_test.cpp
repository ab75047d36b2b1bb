// The C interface.
#include <ordkit.h>

#include "support/analysis.hpp"

namespace ordkit::test {
namespace {

using CModel = std::unique_ptr<ordkit_model, decltype(&ordkit_free_model)>;
using CPredictor = std::unique_ptr<ordkit_predictor, decltype(&ordkit_free_predictor)>;

CModel load(const lab::Model& model, const char* folder = nullptr) {
  const std::string bytes = model.to_bytes();
  return {ordkit_load_bytes(bytes.data(), bytes.size(), folder, 1), ordkit_free_model};
}

CPredictor bind_own(const CModel& model) {
  return {ordkit_bind(model.get(), nullptr, 0), ordkit_free_predictor};
}

TEST(C, ListsColumnsAndLevels) {
  const CModel model = load(Analysis("ridge+round", sample_csv()).model);
  std::vector<std::string> columns;
  for (std::size_t j = 0; j < ordkit_column_count(model.get()); ++j) {
    columns.push_back(concat(ordkit_column_name(model.get(), j), " ",
                             ordkit_column_type(model.get(), j), " ",
                             ordkit_category_count(model.get(), j)));
  }
  EXPECT_THAT(columns,
              testing::ElementsAre("x1 number 0", "x2 number 0", "site category 3", "day date 0"));
  EXPECT_STREQ(ordkit_category_name(model.get(), 2, 0), "east");
  EXPECT_EQ(ordkit_level_count(model.get()), 4);
  EXPECT_STREQ(ordkit_level_name(model.get(), 3), "4");
  EXPECT_EQ(ordkit_level_name(model.get(), 4), nullptr);
  EXPECT_EQ(ordkit_category_name(model.get(), 9, 0), nullptr);
  EXPECT_EQ(ordkit_has_probabilities(model.get()) + ordkit_has_intervals(model.get()), 0);
}

TEST(C, PredictsAsTheCommandDoesAndOutlivesItsModel) {
  const Analysis fit("conformal(ordered-logit)", sample_csv());
  const auto expected = fit.predict("x1,x2,site,day\n0.5,,west,2024-01-12\n",
                                    {.probabilities = true, .interval = 0.95});
  const std::array names{"site", "day", "x2", "x1"};
  const CPredictor predictor(ordkit_bind(load(fit.model).get(), names.data(), 4),
                             ordkit_free_predictor);
  const std::array<ordkit_cell, 4> row{
      {{0, "west"}, {0, "2024-01-12"}, {missing, nullptr}, {0.5, nullptr}}};
  std::int32_t rank = 0;
  std::array<double, 4> p{};
  std::array<std::int32_t, 2> ends{};
  const ordkit_answers answers{&rank, p.data(), ends.data(), 0.95};
  ASSERT_EQ(ordkit_predict(predictor.get(), row.data(), 1, &answers), 0) << ordkit_error();
  EXPECT_EQ(concat(rank + 1, ",", ends[0] + 1, ",", ends[1] + 1, ",", join(p, ",")),
            join(expected[1], ","));
  EXPECT_THAT(ordkit_warnings(predictor.get()), mentions("'x2' is missing"));
  EXPECT_STREQ(ordkit_warnings(predictor.get()), "");
}

TEST(C, EveryFailureIsAStatusAndAMessage) {
  EXPECT_EQ(ordkit_load("/no/such/model", nullptr, 0), nullptr);
  EXPECT_THAT(ordkit_error(), mentions("/no/such/model"));
  EXPECT_EQ(ordkit_load_bytes("junk", 4, nullptr, 0), nullptr);
  EXPECT_EQ(ordkit_bind(nullptr, nullptr, 0), nullptr);
  EXPECT_STREQ(ordkit_error(), "model is NULL");
  const CPredictor predictor =
      bind_own(load(Analysis("ridge+round", sample_csv(), {.features = {"x1"}}).model));
  std::int32_t rank = 0;
  std::array<double, 4> p{};
  const auto failure = [&](ordkit_cell cell, ordkit_answers answers) {
    EXPECT_EQ(ordkit_predict(predictor.get(), &cell, 1, &answers), -1);
    return std::string(ordkit_error());
  };
  EXPECT_THAT(failure({0, "tall"}, {&rank, nullptr, nullptr, 0}),
              mentions("'tall' is not a number"));
  EXPECT_THAT(failure({0, "\xff\xfe"}, {&rank, nullptr, nullptr, 0}), mentions("not UTF-8"));
  EXPECT_THAT(failure({1, nullptr}, {&rank, p.data(), nullptr, 0}),
              testing::AllOf(mentions("no probabilities"), testing::Not(mentions("--"))));
  EXPECT_EQ(failure({1, nullptr}, {}), "ranks is NULL");
}

TEST(C, AModelNamesAllThePluginsThatItLacks) {
  const Analysis fit("auto(members=[faulty])", sample_csv());
  const Analysis two("conformal(composite-c(plain-c)+round)", sample_csv(), {.features = {"x1"}});
  EXPECT_EQ(load(fit.model), nullptr);
  EXPECT_THAT(ordkit_error(), mentions("the plugin 'faulty'", "plugin_folder"));
  EXPECT_EQ(load(two.model), nullptr);
  EXPECT_THAT(ordkit_error(), mentions("the plugins", "'composite-c'", "'plain-c'"));
  EXPECT_NE(load(two.model, built_path("fixtures/plugins").c_str()), nullptr);
}

}  // namespace
}  // namespace ordkit::test

#include "ordkit/sdk.hpp"

#include <set>

#include "support/host.hpp"
#include "support/property.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

TEST(State, ReadsBackWhatWasWrittenAndNoMore) {
  Writer out;
  out.write(1.5, true, std::vector<int>{1, 2}, std::string("text"));
  Reader in(out.bytes());
  EXPECT_EQ(in.read<double>(), 1.5);
  EXPECT_TRUE(in.read<bool>());
  EXPECT_THAT(in.vector<int>(), ElementsAre(1, 2));
  EXPECT_EQ(in.text(), "text");
  EXPECT_THAT(error_of([&] { in.read<char>(); }), mentions("ends early"));
}

TEST(State, AHugeCountIsRefusedBeforeAnyAllocation) {
  Writer out;
  out.write(std::size_t{1} << 61U);
  EXPECT_THAT(error_of([&] { Reader(out.bytes()).vector<double>(); }), mentions("ends early"));
}

TEST(Random, MatchesTheReferenceSplitMix64) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317ULL);
  EXPECT_EQ(random.next(), 3203168211198807973ULL);
}

TEST(Random, DerivedSeedsDoNotCollideAcrossParents) {
  std::set<std::uint64_t> seeds;
  for (std::uint64_t i = 0; i < 10'000; ++i) seeds.insert(derive_seed(i / 100, i % 100));
  EXPECT_EQ(seeds.size(), 10'000);
}

TEST(Scaler, ImputesAndScalesByWeight) {
  Rows rows(Matrix(3, 3, {0, 7, missing, 4, 7, missing, missing, 7, missing}), {0, 1, 1}, 2);
  rows.weights = {3, 1, 5};
  const Matrix queries(2, 3, {4, 9, 1, missing, 7, missing});
  // The first column has mean 1 and variance 3.
  const auto scaled = [&](Scaling scaling) {
    return Scaler(rows.data(), scaling).apply(queries).release();
  };
  EXPECT_THAT(scaled(Scaling::zscore),
              Pointwise(DoubleNear(1e-12), std::vector<double>{std::sqrt(3), 0, 0, 0, 0, 0}));
  EXPECT_THAT(scaled(Scaling::minmax), ElementsAre(1, 0, 0, 0.25, 0, 0));
}

TEST(Scaler, CopesWithHugeAndTinyColumns) {
  const Rows rows(Matrix(2, 2, {1e200, 1e-200, 3e200, 3e-200}), {0, 1}, 2);
  EXPECT_THAT(Scaler(rows.data()).apply(rows.features).release(),
              Pointwise(DoubleNear(1e-12), std::vector<double>{-1, -1, 1, 1}));
}

TEST(Cuts, RankOfCountsTheCutsReached) {
  for_all(200, 12, [](Random& random, std::size_t size) {
    std::vector<double> cuts(size);
    for (double& cut : cuts) cut = static_cast<double>(random.below(6));
    std::ranges::sort(cuts);
    const double score = static_cast<double>(random.below(14)) / 2 - 1;
    EXPECT_EQ(rank_of(score, cuts),
              std::ranges::count_if(cuts, [&](double cut) { return score >= cut; }));
  });
}

TEST(Decision, TheMedianShortcutHasTheLeastExpectedDistance) {
  for_all(200, 8, [](Random& random, std::size_t size) {
    Rows rows(Matrix(0, 1), {}, size + 1);
    for (std::size_t k = 1; k <= size; ++k) {
      rows.values[k] = rows.values[k - 1] + random.uniform(0.1, 5);
    }
    std::vector<double> p(size + 1);
    for (double& value : p) value = random.normal();
    softmax(p);
    rows.costs = distance_costs(rows.values);
    const Rank by_median = Decision(DecisionRule::cost, rows.data()).choose(p);
    for (double& cost : rows.costs.cells()) cost *= 2;  // No longer the default, so it is searched.
    EXPECT_EQ(by_median, Decision(DecisionRule::cost, rows.data()).choose(p));
  });
}

TEST(Decision, FollowsTheCostTableOrTheMode) {
  Rows rows(Matrix(0, 1), {}, 3);
  const std::vector p{0.45, 0.35, 0.2};
  EXPECT_EQ(Decision(DecisionRule::cost, rows.data()).choose(p), 1);
  EXPECT_EQ(Decision(DecisionRule::mode, rows.data()).choose(p), 0);
  rows.costs = Matrix(3, 3, {0, 1, 1, 1, 0, 1, 10, 10, 0});
  EXPECT_EQ(Decision(DecisionRule::cost, rows.data()).choose(p), 2);
}

TEST(Metrics, MatchAWorkedExample) {
  Rows truth(Matrix(4, 0), {0, 0, 1, 3}, 4);
  truth.values = {0, 1, 2, 5};
  truth.weights = {1, 1, 2, 4};
  truth.costs = Matrix(4, 4, 3);
  const Matrix uniform(4, 4, 0.25);
  const Tally tally(truth.data(), {.ranks = {0, 2, 1, 2}, .probabilities = uniform});
  const auto value = [&](Metric metric) { return tally.value(metric, truth.values, truth.costs); };
  EXPECT_DOUBLE_EQ(value(Metric::mae), (2 + 4 * 3) / 8.0);
  EXPECT_DOUBLE_EQ(value(Metric::macro_mae), (1 + 0 + 3) / 3.0);
  EXPECT_DOUBLE_EQ(value(Metric::rmse), std::sqrt((4 + 4 * 9) / 8.0));
  EXPECT_DOUBLE_EQ(value(Metric::accuracy), 3 / 8.0);
  EXPECT_DOUBLE_EQ(value(Metric::within_1), 7 / 8.0);
  EXPECT_DOUBLE_EQ(value(Metric::severe), 1 / 8.0);
  EXPECT_DOUBLE_EQ(value(Metric::severe_over), 1 / 8.0);
  EXPECT_DOUBLE_EQ(value(Metric::severe_under), 0);
  EXPECT_DOUBLE_EQ(value(Metric::cost), 3);
  EXPECT_DOUBLE_EQ(value(Metric::log_loss), std::log(4));
  EXPECT_DOUBLE_EQ(value(Metric::rps), (6 * 14 + 2 * 6) / 16.0 / 3 / 8);
}

TEST(Metrics, KappaAndSomersDEqualTheirSumsOverPairs) {
  for_all(100, 30, [](Random& random, std::size_t size) {
    Rows truth(Matrix(size + 2, 0), {0, 4}, 5);
    Prediction prediction;
    while (truth.ranks.size() < size + 2) truth.ranks.push_back(static_cast<Rank>(random.below(5)));
    for (std::size_t i = 0; i < size + 2; ++i) {
      prediction.ranks.push_back(static_cast<Rank>(random.below(5)));
      truth.weights.push_back(random.uniform(0.1, 3));
    }
    std::array<double, 4> sums{};
    auto& [observed, by_chance, surplus, pairs] = sums;
    for (std::size_t i = 0; i < size + 2; ++i) {
      for (std::size_t j = 0; j < size + 2; ++j) {
        const double weight = truth.weights[i] * truth.weights[j];
        observed += weight * std::pow(truth.ranks[i] - prediction.ranks[i], 2);
        by_chance += weight * std::pow(truth.ranks[i] - prediction.ranks[j], 2);
        if (truth.ranks[i] <= truth.ranks[j]) continue;
        pairs += weight;
        surplus += weight * std::clamp(prediction.ranks[i] - prediction.ranks[j], -1, 1);
      }
    }
    const Tally tally(truth.data(), prediction);
    EXPECT_NEAR(tally.value(Metric::qwk, truth.values, truth.costs), 1 - observed / by_chance,
                1e-10);
    EXPECT_NEAR(tally.value(Metric::somers_d, truth.values, truth.costs), surplus / pairs, 1e-10);
  });
}

}  // namespace
}  // namespace ordkit::test

// Boosting's split search against brute force, and its evaluators against each other.
#include <bit>

#include "support/host.hpp"
#include "support/property.hpp"
#include "support/reports.hpp"
#include "support/rows.hpp"
#include "trees/src/gradient_splits.hpp"

namespace ordkit::test {
namespace {

constexpr std::size_t category_count = 6;

/// Two numbers and a category, each with missing values.
Rows mixed_rows(Random& random, std::size_t count, std::size_t levels = 4) {
  Rows rows = synthetic(count, 3, levels, random.next(), 0.5);
  rows.declare_category(1, category_count);
  for (std::size_t i = 0; i < count; ++i) {
    rows.features(i, 0) = std::round(20 * rows.features(i, 0));
    rows.features(i, 1) = static_cast<double>(random.below(category_count));
    rows.features(i, 2) = std::round(3 * rows.features(i, 2));
    if (random.below(3) == 0) rows.features(i, random.below(3)) = missing;
  }
  return rows;
}

/// Whole gradients and curvatures of many sizes, as weights would make them.
template <std::size_t Outputs>
struct GradientCase {
  using Side = std::function<bool(std::size_t row)>;

  GradientCase(Random& random, std::size_t count)
      : rows(mixed_rows(random, count)),
        rule{.outputs = Outputs == 8 ? 6 : Outputs,
             .l2 = random.below(2) == 0 ? 1e-6F : 3,
             .min_weight = static_cast<float>(random.below(30))},
        gradients(count) {
    for (auto& row : gradients) {
      for (std::size_t k = 0; k < rule.outputs; ++k) {
        const auto weight = static_cast<std::int32_t>(1 + random.below(9));
        row.lanes[k] = weight;
        row.lanes[Outputs + k] = weight * (static_cast<std::int32_t>(random.below(21)) - 10);
      }
    }
  }

  /// 0 for a split that is not allowed.
  [[nodiscard]] double gain_of(const Side& goes_right) const {
    double gain = 0;
    std::array<double, 2> weights{};
    for (std::size_t k = 0; k < rule.outputs; ++k) {
      std::array<double, 2> g{};
      std::array<double, 2> h{};
      for (std::size_t i = 0; i < gradients.size(); ++i) {
        g[goes_right(i)] += gradients[i].gradient(k);
        h[goes_right(i)] += gradients[i].curvature(k);
      }
      gain += g[0] * g[0] / (h[0] + rule.l2) + g[1] * g[1] / (h[1] + rule.l2) -
              std::pow(g[0] + g[1], 2) / (h[0] + h[1] + rule.l2);
      weights = {weights[0] + h[0], weights[1] + h[1]};
    }
    return std::ranges::min(weights) >= std::max(1.0F, rule.min_weight) ? gain : 0;
  }

  [[nodiscard]] double best_gain(std::size_t column) const {
    const auto cell = [&](std::size_t row) { return rows.features(row, column); };
    double best = 0;
    for (unsigned set = 0; column == 1 && set < 2U << category_count; ++set) {
      best = std::max(
          best, gain_of([&](std::size_t i) { return ((set >> slot_of(cell(i))) & 1U) != 0; }));
    }
    for (std::size_t at = 0; column != 1 && at < gradients.size(); ++at) {
      best = std::max({best, gain_of([&](std::size_t i) { return cell(i) > cell(at); }),
                       gain_of([&](std::size_t i) { return !(cell(i) <= cell(at)); }),
                       gain_of([&](std::size_t i) { return std::isnan(cell(i)); })});
    }
    return best;
  }

  /// By what the split does to the rows, and by its own account.
  [[nodiscard]] std::pair<double, double> found_gain(std::size_t column) const {
    std::vector<std::size_t> order(gradients.size());
    std::iota(order.begin(), order.end(), 0);
    const std::vector<std::uint32_t> all(order.begin(), order.end());
    const trees::BinnedRows table(EncodedRows(rows.data(), Encoding::trees), rows.data(), order,
                                  254, context());
    trees::GradientHistogram<Outputs> histogram(table.starts.back());
    trees::fill_histogram(table, gradients.data(), all, histogram.data());
    trees::GradientSums<Outputs> total{};
    for (const auto& row : gradients) total += row;
    const trees::StepBounds<Outputs> bounds;
    trees::GradientSplits<Outputs> search(table, rule, histogram.data(), total, bounds);
    // Categories are encoded after numbers.
    const auto feature = std::array<std::uint32_t, 3>{0, 2, 1}[column];
    search.offer(feature);
    const auto split = search.best();
    return {
        gain_of([&](std::size_t i) { return split.goes_right[table.by_column[feature][i]] != 0; }),
        split.gain};
  }

  void expect_best(std::size_t column) const {
    const auto [real, claimed] = found_gain(column);
    const double best = best_gain(column);
    EXPECT_NEAR(real, best, 0.05 + 1e-4 * best);
    EXPECT_NEAR(claimed, best, 0.05 + 1e-4 * best);
  }

  Rows rows;
  trees::LeafRule rule;
  std::vector<trees::GradientSums<Outputs>> gradients;
};

TEST(Boosting, TheBestSplitOfANumberEqualsBruteForce) {
  for_all(30, 60, [](Random& random, std::size_t size) {
    for (const std::size_t column : {0, 2}) {
      GradientCase<1>(random, size + 8).expect_best(column);
      GradientCase<4>(random, size + 8).expect_best(column);
      GradientCase<8>(random, size + 8).expect_best(column);
    }
  });
}

TEST(Boosting, TheBestSubsetOfCategoriesEqualsBruteForce) {
  for_all(40, 100, [](Random& random, std::size_t size) {
    // Sorting is sure to find it for one output, and no penalty or least weight.
    GradientCase<1> one(random, size + 30);
    one.rule = {.l2 = 1e-6F};
    one.expect_best(1);
    const auto [real, claimed] = GradientCase<4>(random, size + 30).found_gain(1);
    EXPECT_NEAR(real, claimed, 0.05 + 1e-4 * real);
  });
}

TEST(Boosting, OneStumpGivesEachSidesWeightedMean) {
  Rows rows(Matrix(5, 1, {0, 1, 5, 6, missing}), {0, 1, 7, 8, 9}, 10);
  rows.weights = {1, 3, 2, 1, 1};
  const auto model = fit_component<Regressor>(
      "boost(rounds=1,depth=1,learning_rate=1,l2=0,rows=1,patience=0,min_weight=0)", rows.data(),
      context());
  EXPECT_THAT(model->predict(Matrix(3, 1, {2.9, 3.1, missing}), context()),
              testing::Pointwise(testing::DoubleNear(1e-5), {0.75, 7.75, 7.75}));
}

TEST(Boosting, ASweepOfManyRowsEqualsAWalkOfEachAtEveryInstructionSet) {
  Random random(3);
  const Rows train = mixed_rows(random, 900, 12);
  Rows queries = mixed_rows(random, 300);
  queries.features(0, 1) = ORDKIT_UNSEEN;
  for (const std::string& set : supported_instruction_sets()) {
    const Host host(0, set);
    for (const char* spec : {"ordinal-boost(rounds=30,patience=0,depth=8)",
                             "ordinal-boost(rounds=30,patience=0,leaves=vector)",
                             "ordinal-boost(rounds=5,patience=0,depth=14,min_weight=0)"}) {
      const auto model = fit_component<OrdinalModel>(spec, train.data(), host.context());
      const Matrix together = model->predict(queries.features, host.context()).probabilities;
      for (std::size_t i = 0; i < together.rows(); ++i) {
        const Matrix alone =
            model->predict(queries.features.view().slice(i, i + 1), host.context()).probabilities;
        ASSERT_TRUE(std::ranges::equal(alone.cells(), together.row(i))) << spec << set << i;
      }
    }
  }
}

TEST(Boosting, TheSavedTreesScoreTheTrainingRowsAsTrainingDid) {
  Random random(4);
  const Rows rows = mixed_rows(random, 3'000);
  const auto model =
      fit_component<Regressor>("boost(rounds=40,patience=0)", rows.data(), context());
  const std::vector<double> scores = model->predict(rows.features, context());
  double squares = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) squares += std::pow(scores[i] - rows.ranks[i], 2);
  EXPECT_NEAR(report_of(*model)["series"][0]["lines"][0]["values"].back(),
              std::sqrt(squares / 3'000), 1e-5);
}

TEST(Boosting, ThreadsThatShareATreeChangeNoBit) {
  const Rows rows = synthetic(60'000, 12, 6);
  for (const char* spec : {"ordinal-boost(rounds=6)", "ordinal-boost(rounds=6,leaves=vector)"}) {
    EXPECT_EQ(saved(*fit_component<OrdinalModel>(spec, rows.data(), Host(1).context())),
              saved(*fit_component<OrdinalModel>(spec, rows.data(), Host(2).context())));
  }
}

TEST(Boosting, VectorLeavesLearnALevelThatLiesOnBothSidesOfAnother) {
  // Far from 0, the level is 0 or 2 by chance. Near it, it is 1.
  Rows rows(normal_matrix(2'000, 1, 1), {}, 3);
  for (std::size_t i = 0; i < 2'000; ++i) {
    rows.ranks.push_back(std::abs(rows.features(i, 0)) < 0.7 ? 1 : static_cast<Rank>(2 * (i % 2)));
  }
  const auto middle_share = [&](const std::string& spec) {
    return fit_component<OrdinalModel>(spec, rows.data(), context())
        ->predict(Matrix(1, 1, 0.1), context())
        .probabilities(0, 1);
  };
  EXPECT_GT(middle_share("ordinal-boost(leaves=vector)"), 0.9);
  EXPECT_LT(middle_share("ordinal-boost(leaves=shared)"), 0.7);
}

TEST(Boosting, AnUnseenCategoryGoesWithMostRows) {
  for (const Rank common : {0, 3}) {
    Matrix codes(400, 1);
    std::vector<Rank> ranks(400, common);
    for (std::size_t i = 0; i < 400; i += 10) codes(i, 0) = 1, ranks[i] = 3 - common;
    Rows rows(std::move(codes), std::move(ranks), 4);
    rows.declare_category(0, 2);
    const auto model = fit_component<OrdinalModel>("boost+round", rows.data(), context());
    // Alone a row is walked, and among many it is swept.
    for (const std::size_t count : {1, 100}) {
      EXPECT_THAT(model->predict(Matrix(count, 1, ORDKIT_UNSEEN), context()).ranks,
                  testing::Each(common));
    }
  }
}

TEST(Boosting, OneWildValueDoesNotEraseItsColumn) {
  Rows rows = synthetic(300, 1, 5);
  rows.features(7, 0) = 1e99;
  const auto model = fit_component<OrdinalModel>("boost+round", rows.data(), context());
  EXPECT_THAT(model->predict(Matrix(2, 1, {-3, 3}), context()).ranks,
              testing::ElementsAre(testing::Le(1), testing::Ge(3)));
}

}  // namespace
}  // namespace ordkit::test

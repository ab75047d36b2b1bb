// Categories, missing values and outliers as learners get them.
#include <map>

#include "ordkit/sdk.hpp"
#include "support/host.hpp"
#include "support/property.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

/// One column of categories, each with a level of its own that most of its rows have.
Rows category_rows(Random& random, std::size_t count, std::size_t categories) {
  Rows rows(Matrix(count, 1), {}, 4);
  rows.declare_category(0, categories);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t code = random.below(categories);
    rows.features(i, 0) = random.below(10) == 0 ? missing : static_cast<double>(code);
    rows.ranks.push_back(static_cast<Rank>(random.below(4) == 0 ? random.below(4) : code % 4));
    rows.weights.push_back(random.uniform(0.5, 2));
  }
  rows.seed = random.next();
  return rows;
}

TEST(CategoryMeans, ARowsValueNeverSeesItsOwnLevelNorItsGroups) {
  int others_moved = 0;
  for_all(100, 200, [&](Random& random, std::size_t size) {
    Rows rows = category_rows(random, size + 10, 2 + random.below(20));
    const bool has_groups = random.below(2) == 0;
    const std::size_t groups = 1 + random.below(30);
    while (has_groups && rows.groups.size() < rows.ranks.size()) {
      rows.groups.push_back(static_cast<std::int64_t>(random.below(groups)));
    }
    const std::size_t chosen = random.below(rows.ranks.size());
    const auto is_changed = [&](std::size_t row) {
      return has_groups ? rows.groups[row] == rows.groups[chosen] : row == chosen;
    };
    const std::vector<float> before = CategoryMeans(rows.data()).cross_fitted(0);
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (is_changed(i)) {
        rows.ranks[i] = (rows.ranks[i] + 1 + static_cast<Rank>(random.below(3))) % 4;
      }
    }
    const std::vector<float> after = CategoryMeans(rows.data()).cross_fitted(0);
    for (std::size_t i = 0; i < before.size(); ++i) {
      EXPECT_TRUE(!is_changed(i) || after[i] == before[i]) << "row " << i;
    }
    others_moved += after != before ? 1 : 0;
  });
  EXPECT_GT(others_moved, 50);
}

TEST(CategoryMeans, NorTheLevelOfItsCopies) {
  Rows rows(Matrix(400, 2), std::vector<Rank>(400), 4);
  rows.declare_category(0, 50);
  for (std::size_t i = 0; i < 400; ++i) {
    rows.features(i, 0) = static_cast<double>(i % 50);
    rows.features(i, 1) = static_cast<double>(i % 200) / 7;
    rows.ranks[i] = static_cast<Rank>(i % 50 % 4);
  }
  const std::vector<float> before = CategoryMeans(rows.data()).cross_fitted(0);
  for (std::size_t i = 0; i < 200; ++i) {
    Rows changed = rows;
    changed.ranks[i] = changed.ranks[i + 200] = 3 - rows.ranks[i];
    EXPECT_EQ(CategoryMeans(changed.data()).cross_fitted(0)[i], before[i]);
  }
}

TEST(CategoryMeans, ShrinkAsTheBalancedAnalysisOfVarianceSays) {
  // Means 0.5, 1.5 and 3.5. The mean squares are 14/3 between and 1/2 within, so the variance
  // between is (14/3 - 1/2) / 2, and each mean keeps 1 - (1/2) / (14/3) of its distance.
  Rows rows(Matrix(6, 1, {0, 0, 1, 1, 3, 3}), {0, 1, 1, 2, 3, 4}, 5);
  rows.declare_category(0, 4);
  const auto effect = [](double mean) {
    return testing::FloatNear(static_cast<float>((mean - 11.0 / 6) * (25.0 / 28) / 4), 1e-6F);
  };
  for (const double unit : {1.0, 4'999.5}) {
    rows.weights.assign(6, unit);
    EXPECT_THAT(CategoryMeans(rows.data()).effects(0),
                testing::ElementsAre(0, effect(0.5), effect(1.5), 0, effect(3.5)));
  }
}

TEST(CategoryMeans, CountsGiveTheMeansOfTheExpandedRows) {
  Random random(3);
  Rows counted = category_rows(random, 300, 60);
  std::vector<std::size_t> copies;
  for (std::size_t i = 0; i < counted.weights.size(); ++i) {
    counted.weights[i] = static_cast<double>(20 + random.below(40));
    copies.insert(copies.end(), static_cast<std::size_t>(counted.weights[i]), i);
  }
  Rows expanded(gather_rows(counted.features, copies), gather(counted.ranks, copies), 4);
  expanded.declare_category(0, 60);
  const std::vector<float> expected = CategoryMeans(expanded.data()).effects(0);
  EXPECT_THAT(CategoryMeans(counted.data()).effects(0),
              testing::Pointwise(testing::FloatNear(1e-6F), expected));
}

TEST(EncodedRows, ManyCategoriesOfNoiseTellNoModelTheLevel) {
  Random random(1);
  const auto noise = [&] {
    Rows rows = category_rows(random, 2'000, 1'000);
    for (Rank& rank : rows.ranks) rank = static_cast<Rank>(random.below(4));
    return rows;
  };
  const Rows train = noise();
  const Rows test = noise();
  // Fitted on leaked means, these would be sure of themselves, and wrong.
  for (const char* spec : {"ordered-logit(l2=1)", "ordinal-boost", "corn(epochs=10)"}) {
    const Prediction prediction = fit_component<OrdinalModel>(spec, train.data(), context())
                                      ->predict(test.features, context());
    EXPECT_LT(Tally(test.data(), prediction).value(Metric::log_loss, test.values, test.costs),
              std::log(4.0) + 0.02)
        << spec;
  }
}

TEST(EncodedRows, TheWidthDoesNotGrowWithTheCategories) {
  Random random(2);
  for (const std::size_t categories : {100, 20'000}) {
    const Rows rows = category_rows(random, 40'000, categories);
    // The mean, and an indicator for the missing value, which is the one common category.
    EXPECT_EQ(EncodedRows(rows.data(), Encoding::linear).encoder().width(), 2);
    EXPECT_EQ(EncodedRows(rows.data(), Encoding::trees).encoder().width(), 1);
  }
}

TEST(EncodedRows, MissingIsFlaggedAndUnseenIsAverage) {
  Rows rows(Matrix(4, 2, {1, 0, 3, 0, missing, 2, 2, missing}), {0, 1, 0, 1}, 2);
  rows.declare_category(1, 3);
  const EncodedRows encoded(rows.data(), Encoding::linear, Scaling::none);
  std::vector<std::string> names;
  for (const InputInfo& input : encoded.describe()) names.push_back(input.name);
  EXPECT_THAT(names, testing::ElementsAre("x1", "x1=(missing)", "x2=c0", "x2=c2", "x2=(missing)"));
  const Matrix inputs =
      inputs_of(encoded.encoder(), Matrix(3, 2, {missing, 2, 7, 1, 7, ORDKIT_UNSEEN}));
  EXPECT_THAT(inputs.row(0), testing::ElementsAre(2, 0.75, -0.5, 0.75, -0.25));
  EXPECT_THAT(inputs.row(1), testing::ElementsAre(7, -0.25, 0, 0, 0));
  EXPECT_THAT(inputs.row(2), testing::ElementsAre(7, -0.25, 0, 0, 0));
}

TEST(EncodedRows, OnlyOutliersThatRuleTheVarianceAreClipped) {
  for_all(30, 500, [](Random& random, std::size_t size) {
    Rows rows = synthetic(size + 30, 2, 3, random.next());
    for (std::size_t i = 0; i < rows.ranks.size(); ++i) rows.features(i, 1) = i % 25 == 0 ? 1 : 0;
    const auto encoded = [&](Encoding encoding) {
      return inputs_of(EncodedRows(rows.data(), encoding).encoder(), rows.features);
    };
    const Matrix clean = Scaler(rows.data()).apply(rows.features);
    EXPECT_EQ(encoded(Encoding::linear), clean);

    rows.features(0, 0) = random.below(2) == 0 ? 99'999 : -1e12;
    for (const Encoding encoding : {Encoding::linear, Encoding::network}) {
      const Matrix inputs = encoded(encoding);
      const Moments kept = column_moments({.features = inputs.view().slice(1, inputs.rows())})[0];
      EXPECT_NEAR(kept.per_deviation(), 1.1, 0.5);
      EXPECT_LT(std::abs(inputs(0, 0)), 5);
    }
  });
}

TEST(Encoder, OpensWhatAScalerSaved) {
  const Rows rows = synthetic(50, 3, 3);
  const Scaler scaler(rows.data(), Scaling::minmax);
  Writer out;
  out.write(scaler);
  Reader in(out.bytes(), {.columns = 3, .levels = 3});
  const Matrix queries(1, 3, {missing, 1e9, -2});
  EXPECT_EQ(inputs_of(Encoder(in), queries), scaler.apply(queries));
  EXPECT_TRUE(in.at_end());
}

}  // namespace
}  // namespace ordkit::test

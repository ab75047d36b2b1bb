#include <set>

#include "support/host.hpp"
#include "support/property.hpp"
#include "support/rows.hpp"
#include "trees/src/best_splits.hpp"
#include "trees/src/random_splits.hpp"

namespace ordkit::test {
namespace {

using trees::Sample;

/// The squared error that is left on the two sides, summed over the target's outputs.
double error_after(const std::vector<Sample>& samples, const trees::TrainingSet& set,
                   bool cumulative, const std::function<bool(const Sample&)>& goes_left) {
  double error = 0;
  for (std::size_t k = 0; k < (cumulative ? set.levels : 1); ++k) {
    std::array<std::array<double, 3>, 2> sides{};
    for (const Sample& sample : samples) {
      const double y = cumulative ? static_cast<double>(sample.rank > k) : sample.value;
      auto& [weight, sum, squares] = sides[goes_left(sample) ? 0 : 1];
      weight += sample.weight;
      sum += sample.weight * y;
      squares += sample.weight * y * y;
    }
    for (const auto& [weight, sum, squares] : sides) {
      error += weight > 0 ? squares - sum * sum / weight : 0;
    }
  }
  return error;
}

struct NodeCase {
  NodeCase(Random& random, std::size_t size, trees::Splits splits, bool two_values,
           bool has_missing = false)
      : min_leaf(1 + random.below(3)),
        rows(random_rows(random, size + 6, two_values, has_missing)),
        set(rows.data(), EncodedRows(rows.data(), Encoding::trees), splits, context()) {
    for (std::uint32_t i = 0; i < set.ranks.size(); ++i) {
      samples.push_back({i, set.ranks[i], set.weights[i], static_cast<float>(set.ranks[i])});
    }
  }

  static Rows random_rows(Random& random, std::size_t count, bool two_values, bool has_missing) {
    Rows rows = synthetic(count, 5, 6, random.next(), 1);
    for (double& cell : rows.features.cells()) {
      cell = two_values ? static_cast<double>(cell > 0) : std::round(8 * cell);
      if (has_missing && random.below(4) == 0) cell = std::nan("");
    }
    for (std::size_t i = 0; i < count; ++i) rows.weights.push_back(random.uniform(0.2, 3));
    return rows;
  }

  /// Over every feature and threshold that leaves `min_leaf` rows on each side.
  template <class Value>
  [[nodiscard]] double least_error(bool cumulative, const Value& value) const {
    double least = 1e9;
    for (std::size_t j = 0; j < set.columns; ++j) {
      for (const Sample& at : samples) {
        const auto goes_left = [&](const Sample& sample) {
          return value(sample, j) <= value(at, j);
        };
        const auto left = static_cast<std::size_t>(std::ranges::count_if(samples, goes_left));
        if (std::min(left, samples.size() - left) >= min_leaf) {
          least = std::min(least, error_after(samples, set, cumulative, goes_left));
        }
      }
    }
    return least;
  }

  template <class Search>
  [[nodiscard]] double found_error(bool cumulative, Random& random) const {
    Search search(set, {.features = 1, .min_leaf = min_leaf});
    const trees::Choice choice = search.find(samples, random);
    if (choice.gain < 0) return 1e9;
    auto divider = search.divider(choice);
    return error_after(samples, set, cumulative,
                       [&](const Sample& sample) { return divider.goes_left(sample); });
  }

  std::size_t min_leaf;
  Rows rows;
  trees::TrainingSet set;
  std::vector<Sample> samples;
};

TEST(Trees, TheBestSplitEqualsBruteForce) {
  for_all(60, 60, [](Random& random, std::size_t size) {
    const NodeCase node(random, size, trees::Splits::best, false);
    const auto bin = [&](const Sample& sample, std::size_t j) {
      return node.set.binned[j].bins[sample.row];
    };
    EXPECT_NEAR(node.found_error<trees::BestSplits<false>>(false, random),
                node.least_error(false, bin), 1e-3);
    EXPECT_NEAR(node.found_error<trees::BestSplits<true>>(true, random),
                node.least_error(true, bin), 1e-3);
  });
}

TEST(Trees, TheBestSplitTriesMissingValuesOnEachSideAndAlone) {
  for_all(60, 80, [](Random& random, std::size_t size) {
    const NodeCase node(random, size, trees::Splits::best, false, true);
    const trees::TrainingSet plain(node.rows.data(), EncodedRows(node.rows.data(), Encoding::trees),
                                   trees::Splits::random, context());
    const auto least = [&](bool cumulative) {
      const auto with_missing_as = [&](float stand_in) {
        return node.least_error(cumulative, [&](const Sample& sample, std::size_t j) {
          const float value = plain.rows[sample.row * plain.row_step + j];
          return std::isnan(value) ? stand_in : value;
        });
      };
      return std::min(with_missing_as(-1e9F), with_missing_as(1e9F));
    };
    EXPECT_NEAR(node.found_error<trees::BestSplits<false>>(false, random), least(false), 1e-3);
    EXPECT_NEAR(node.found_error<trees::BestSplits<true>>(true, random), least(true), 1e-3);
  });
}

TEST(Forests, ASplitLearnsWhichSideMissingValuesBelongTo) {
  for (const Rank level_if_missing : {0, 1}) {
    Rows rows(Matrix(120, 1), {}, 2);
    for (std::size_t i = 0; i < 120; ++i) {
      rows.features(i, 0) = i % 6 == 0 ? std::nan("") : static_cast<double>(i % 2);
      rows.ranks.push_back(i % 6 == 0 ? level_if_missing : static_cast<Rank>(i % 2));
    }
    for (const std::string& set : supported_instruction_sets()) {
      // Leaves of 30 rows cannot hold the 20 missing values alone.
      for (const char* spec :
           {"cumulative-forest(min_leaf=30)", "cumulative-forest(min_leaf=20,splits=best)"}) {
        const Host host(0, set);
        EXPECT_EQ(fit_component<OrdinalModel>(spec, rows.data(), host.context())
                      ->predict(rows.features, host.context())
                      .ranks,
                  rows.ranks)
            << spec;
      }
    }
  }
}

TEST(Trees, RandomSplitsPickTheBestFeatureWhenEachHasOneThreshold) {
  for_all(60, 60, [](Random& random, std::size_t size) {
    const NodeCase node(random, size, trees::Splits::random, true);
    const auto value = [&](const Sample& sample, std::size_t j) {
      return node.set.rows[sample.row * node.set.row_step + j];
    };
    EXPECT_NEAR(node.found_error<trees::RandomSplits<false>>(false, random),
                node.least_error(false, value), 1e-3);
    EXPECT_NEAR(node.found_error<trees::RandomSplits<true>>(true, random),
                node.least_error(true, value), 1e-3);
  });
}

TEST(Forests, BestSplitsLieMidwayInTheGapsAtEveryInstructionSet) {
  // Each level's rows fill 0 to 1, 2 to 3 and so on; the copies make the bootstrap draw each value.
  for (const std::size_t values : {2, 300}) {
    Rows rows(Matrix(3 * 40 * values, 1), {}, 3);
    for (std::size_t i = 0; i < rows.features.rows(); ++i) {
      rows.ranks.push_back(static_cast<Rank>(i % 3));
      rows.features(i, 0) =
          2 * rows.ranks[i] + static_cast<double>(i / 3 % values) / static_cast<double>(values - 1);
    }
    for (const std::string& set : supported_instruction_sets()) {
      const Host host(0, set);
      for (const char* spec :
           {"forest(trees=1,splits=best)+round", "cumulative-forest(trees=1,splits=best)"}) {
        const auto model = fit_component<OrdinalModel>(spec, rows.data(), host.context());
        EXPECT_THAT(
            model->predict(Matrix(4, 1, {1.4999, 1.5001, 3.4999, 3.5001}), host.context()).ranks,
            testing::ElementsAre(0, 1, 1, 2))
            << spec << set;
      }
    }
  }
}

TEST(Forests, FullRandomTreesReproduceTheirTrainingLevelsAtEveryInstructionSet) {
  Rows rows = synthetic(300, 19, 7, 1, 1);
  rows.features(0, 0) = 1e14;  // An outlier must not cost the other rows their precision.
  for (const std::string& set : supported_instruction_sets()) {
    const Host host(0, set);
    for (const char* spec :
         {"forest(trees=2,splits=random)+round", "ordered-forest(trees=2,splits=random)",
          "cumulative-forest(trees=2)"}) {
      EXPECT_EQ(fit_component<OrdinalModel>(spec, rows.data(), host.context())
                    ->predict(rows.features, host.context())
                    .ranks,
                rows.ranks)
          << set << spec;
    }
  }
}

TEST(Boosting, EachRoundDrawsOtherRowsSoThatAllAreLearned) {
  const Rows noise = synthetic(100, 3, 4, 1, 50);
  const auto model = fit_component<OrdinalModel>(
      "boost(rows=0.5,rounds=300,depth=10,patience=0)+round", noise.data(), context());
  EXPECT_EQ(model->predict(noise.features, context()).ranks, noise.ranks);
}

TEST(Boosting, IsBriefWhereTooFewRowsCanBeHeldOut) {
  const Rows rows = synthetic(49, 3, 4);
  EXPECT_THAT(fit_component<OrdinalModel>("ordinal-boost", rows.data(), context())->report().json(),
              mentions("ran 100 rounds"));
}

TEST(Forests, ALeafHoldsTheWeightedSharesOfItsRows) {
  Rows rows(Matrix(4, 1, {0, 0, 1, 1}), {0, 3, 1, 1}, 4);
  rows.weights = {1, 3, 1, 1};
  for (const char* spec : {"cumulative-forest(trees=1)", "ordered-forest(trees=1,splits=random)"}) {
    const Matrix p = fit_component<OrdinalModel>(spec, rows.data(), context())
                         ->predict(Matrix(2, 1, {-1, 2}), context())
                         .probabilities;
    EXPECT_THAT(Matrix(p).release(),
                testing::Pointwise(testing::DoubleNear(1e-6),
                                   std::vector<double>{0.25, 0, 0, 0.75, 0, 1, 0, 0}))
        << spec;
  }
}

TEST(Forests, MoreValuesThanBinsStillGiveFineThresholds) {
  const Rows train = synthetic(5'000, 1, 8, 1, 0);
  const Rows test = synthetic(1'000, 1, 8, 2, 0);
  const auto model =
      fit_component<OrdinalModel>("forest(trees=5,splits=best)+round", train.data(), context());
  EXPECT_LT(mean_error(test.ranks, model->predict(test.features, context()).ranks), 0.01);
}

}  // namespace
}  // namespace ordkit::test

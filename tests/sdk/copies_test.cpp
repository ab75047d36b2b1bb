// Which equal rows are copies, and what becomes of counts.
#include <map>

#include "ordkit/sdk/counts.hpp"
#include "ordkit/sdk/folds.hpp"
#include "support/host.hpp"
#include "support/property.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

Rows taken_from(const Rows& rows, const std::vector<std::size_t>& chosen) {
  return {gather_rows(rows.features, chosen), gather(rows.ranks, chosen), rows.values.size()};
}

Rows each_twice(const Rows& rows) {
  std::vector<std::size_t> twice(2 * rows.ranks.size());
  for (std::size_t i = 0; i < twice.size(); ++i) twice[i] = i % rows.ranks.size();
  return taken_from(rows, twice);
}

/// Answers on small scales that share a cause with the level, and so with one another.
Rows survey(Random& random, std::size_t count, std::size_t columns, double values, double cause) {
  Rows rows(Matrix(count, columns), {}, 5);
  for (std::size_t i = 0; i < count; ++i) {
    const double mood = cause * random.normal();
    const auto answer = [&](double among) {
      return std::floor(among / (1 + std::exp(-mood - 1.5 * random.normal())));
    };
    for (double& cell : rows.features.row(i)) cell = answer(values);
    rows.ranks.push_back(static_cast<Rank>(answer(5)));
  }
  return rows;
}

bool is_divided(const RowSets& sets, const Fold& fold) {
  const auto trained = gather(sets.of_row, fold.train);
  return std::ranges::any_of(fold.test, [&](std::size_t row) {
    return std::ranges::count(trained, sets.of_row[row]) > 0;
  });
}

TEST(RowSets, JoiningGivesTheConnectedRows) {
  for_all(50, 60, [](Random& random, std::size_t size) {
    std::vector<std::int64_t> one;
    std::vector<std::int64_t> other;
    for (std::size_t i = 0; i < size; ++i) {
      one.push_back(static_cast<std::int64_t>(random.below(size)));
      other.push_back(-static_cast<std::int64_t>(random.below(2 * size)));
    }
    std::vector<std::size_t> lowest(size);
    std::iota(lowest.begin(), lowest.end(), 0U);
    for (std::size_t step = 0; step < size * size * size; ++step) {
      const std::size_t a = step % size;
      const std::size_t b = step / size % size;
      if (one[a] == one[b] || other[a] == other[b]) lowest[a] = std::min(lowest[a], lowest[b]);
    }
    const RowSets sets = RowSets::of_keys(size, one).joined_with(RowSets::of_keys(size, other));
    for (std::size_t i = 0; i < size; ++i) EXPECT_EQ(sets.first_rows[sets.of_row[i]], lowest[i]);
  });
}

TEST(Copies, AreFoundAmongMeasurementsHoweverFew) {
  for_all(40, 300, [](Random& random, std::size_t size) {
    const Rows distinct = synthetic(size + 20, 1 + random.below(5), 4, random.next(), 5);
    std::vector<std::size_t> chosen(distinct.ranks.size());
    std::iota(chosen.begin(), chosen.end(), 0U);
    for (std::size_t left = 1 + random.below(size); left > 0; --left) {
      chosen.push_back(random.below(distinct.ranks.size()));
    }
    EXPECT_FALSE(Copies(distinct.data()).exist());
    const RowSets sets = Copies(taken_from(distinct, chosen).data()).sets();
    EXPECT_THAT(sets.of_row, testing::ElementsAreArray(chosen));
  });
}

TEST(Copies, AreNotFoundInASurveyUnlessItsRowsWereCopied) {
  for_all(60, 2'000, [](Random& random, std::size_t size) {
    const Rows rows = survey(random, size + 100, 1 + random.below(4),
                             static_cast<double>(2 + random.below(4)), random.uniform(0, 2));
    EXPECT_FALSE(Copies(rows.data()).exist());
    EXPECT_TRUE(Copies(each_twice(survey(random, 200, 5, 5, 0)).data()).exist());
  });
}

TEST(Copies, OneProfileThatManyRateIsNoneOfThem) {
  Random random(1);
  const Rows profiles = survey(random, 40, 4, 15, 0);
  std::vector<std::size_t> rated(1'000);
  for (std::size_t& profile : rated) profile = random.below(40);
  Rows ratings = taken_from(profiles, rated);
  for (Rank& rank : ratings.ranks) rank = (rank + static_cast<Rank>(random.below(3))) % 5;
  EXPECT_FALSE(Copies(ratings.data()).exist());
}

TEST(Copies, ANewNumberOrDateOrLabelHidesNoneButAPanelHasNone) {
  Random random(3);
  const Rows twice = each_twice(synthetic(100, 4, 4));
  Rows renumbered = twice;
  Rows redated = twice;
  Rows relabelled = twice;
  for (std::size_t i = 0; i < 200; ++i) {
    renumbered.features(i, 1) = static_cast<double>(random.below(1'000'000'000));
    redated.times.push_back(static_cast<std::int64_t>(i));
    relabelled.ranks[i] = static_cast<Rank>(random.below(4));
  }
  for (const Rows* rows : {&renumbered, &redated, &relabelled}) {
    EXPECT_EQ(Copies(rows->data()).sets().count(), 100);
  }
  Rows panel = each_twice(each_twice(twice));
  for (std::int64_t i = 0; i < 800; ++i) panel.times.push_back(i / 100);
  EXPECT_FALSE(Copies(panel.data()).exist());
}

TEST(Copies, NoSplitterOrEarlyStopPartsThem) {
  Rows rows = each_twice(synthetic(150, 2, 3));
  const RowSets twins = RowSets::of_equal(rows.features);
  for (const Fold& fold : inner_folds(rows.data(), context()).folds) {
    EXPECT_FALSE(is_divided(twins, fold));
    EXPECT_EQ(fold.train.size() + fold.test.size(), 300);
  }
  EXPECT_FALSE(is_divided(twins, hold_out(rows.data(), 0.1, 1)));

  // Most copies are now in another group than their original.
  for (std::int64_t i = 0; i < 300; ++i) rows.groups.push_back(i % 7);
  for (const char* spec : {"kfold", "by-group"}) {
    for (const Fold& fold : make_folds(spec, rows.data(), Purpose::evaluation, context()).folds) {
      EXPECT_FALSE(is_divided(twins, fold) || is_divided(RowSets::of_keys(300, rows.groups), fold));
    }
  }
}

TEST(Counts, PartsAddUpAndAreFewAndCopiesStayWhole) {
  Random random(2);
  for (const double most : {9.0, 1e7}) {
    for (Rows rows : {survey(random, 200, 2, 3, 1), synthetic(200, 3, 4)}) {
      while (rows.weights.size() < 200) rows.weights.push_back(std::ceil(random.uniform(0, most)));
      const CountParts parts = divide_counts(rows.data());
      std::vector<double> sums(200);
      for (std::size_t i = 0; i < parts.rows.size(); ++i) sums[parts.rows[i]] += parts.weights[i];
      EXPECT_EQ(sums, rows.weights);
      const double if_many = rows.features.columns() == 2 ? 20'000 : 200;
      const double expected = most < 10 ? total_weight(rows.data()) : if_many;
      EXPECT_NEAR(static_cast<double>(parts.rows.size()), expected, expected / 100);
    }
  }
}

}  // namespace
}  // namespace ordkit::test

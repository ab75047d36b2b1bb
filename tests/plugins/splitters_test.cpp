#include <set>

#include "ordkit/sdk/folds.hpp"
#include "support/host.hpp"
#include "support/property.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

using testing::ElementsAre;

std::vector<Fold> folds_of(const std::string& spec, const Rows& rows) {
  return split_rows(spec, rows.data(), Purpose::evaluation, context()).folds;
}

Rows on_days(const std::vector<std::int64_t>& days) {
  Rows rows = synthetic(days.size(), 1, 3);
  for (const std::int64_t day : days) rows.times.push_back(day * ticks_per_time_unit);
  return rows;
}

/// At least ten dates, in no order and of uneven size.
Rows random_dates(Random& random, std::size_t size) {
  std::vector<std::int64_t> days{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  while (days.size() < size + 10) {
    days.push_back(static_cast<std::int64_t>(random.below(1 + random.below(30))));
  }
  random.shuffle(days);
  return on_days(days);
}

bool share_a_key(const std::vector<std::int64_t>& keys, const Fold& fold) {
  const auto trained = gather(keys, fold.train);
  const std::set known(trained.begin(), trained.end());
  return std::ranges::any_of(fold.test, [&](std::size_t row) { return known.contains(keys[row]); });
}

TEST(Splitters, TimeSplitsTrainOnAllOfThePastAndNothingElse) {
  for_all(100, 200, [](Random& random, std::size_t size) {
    const Rows rows = random_dates(random, size);
    for (const std::string& spec : {concat("chronological(", random.uniform(0.1, 0.9), ")"),
                                    concat("expanding(", 1 + random.below(9), ")")}) {
      const std::vector<Fold> folds = folds_of(spec, rows);
      for (std::size_t f = 0; f < folds.size(); ++f) {
        EXPECT_LT(std::ranges::max(gather(rows.times, folds[f].train)),
                  std::ranges::min(gather(rows.times, folds[f].test)));
        EXPECT_EQ(folds[f].train.size() + folds[f].test.size(),
                  f + 1 < folds.size() ? folds[f + 1].train.size() : rows.ranks.size());
      }
    }
  });
}

TEST(Splitters, WithGroupsAndDatesNeitherCrossesAFold) {
  for_all(100, 40, [](Random& random, std::size_t size) {
    // Every group spans every date, or else only a few.
    const bool spans_all = random.below(2) == 0;
    Rows rows = synthetic(12 * (size + 9), 1, 3);
    for (std::int64_t i = 0; i < std::ssize(rows.ranks); ++i) {
      rows.groups.push_back(i / 12);
      rows.times.push_back(spans_all ? i % 12 : i / 12 + i % 3);
    }
    for (const std::string spec : {"chronological", "expanding", "kfold", "holdout"}) {
      std::set<std::int64_t> tested;
      for (const Fold& fold : folds_of(spec, rows)) {
        EXPECT_FALSE(share_a_key(rows.groups, fold) || share_a_key(rows.times, fold)) << spec;
        EXPECT_TRUE(spec == "kfold" || spec == "holdout" ||
                    std::ranges::max(gather(rows.times, fold.train)) <
                        std::ranges::min(gather(rows.times, fold.test)));
        for (const std::size_t row : fold.test) tested.insert(rows.groups[row]);
      }
      EXPECT_TRUE(spec != "expanding" || !spans_all || tested.size() == size + 9);
    }
  });
  Rows one_group = on_days({1, 2, 3, 4, 5, 6});
  one_group.groups.assign(6, 1);
  EXPECT_THAT(error_of([&] { folds_of("expanding", one_group); }), mentions("leave out --group"));
}

TEST(Splitters, KFoldTestsEachRowOnceAndKeepsDatesAndGroupsWhole) {
  for_all(100, 200, [](Random& random, std::size_t size) {
    Rows rows = random_dates(random, size);
    // A group spans up to two dates.
    for (const std::int64_t time : rows.times) {
      rows.groups.push_back(time / ticks_per_time_unit / 2 * 2 +
                            static_cast<std::int64_t>(random.below(2)));
    }
    std::vector<int> tested(rows.ranks.size());
    for (const Fold& fold : folds_of("kfold", rows)) {
      EXPECT_FALSE(share_a_key(rows.times, fold) || share_a_key(rows.groups, fold));
      EXPECT_EQ(fold.train.size() + fold.test.size(), tested.size());
      for (const std::size_t row : fold.test) ++tested[row];
    }
    EXPECT_THAT(tested, testing::Each(1));
  });
}

TEST(Splitters, KFoldIsStratifiedAndShuffledByTheSeed) {
  Rows rows = synthetic(203, 2, 6);
  const std::vector<Fold> folds = folds_of("kfold", rows);
  for (const Fold& fold : folds) {
    for (Rank k = 0; k < 6; ++k) {
      EXPECT_NEAR(static_cast<double>(std::ranges::count(gather(rows.ranks, fold.test), k)),
                  static_cast<double>(std::ranges::count(rows.ranks, k)) / 5, 0.99);
    }
  }
  rows.seed = 1;
  EXPECT_NE(folds_of("kfold", rows), folds);
}

TEST(Splitters, HoldoutTakesEachLevelsNearestShareAndKeepsGroupsWhole) {
  for_all(50, 300, [](Random& random, std::size_t size) {
    Rows rows = synthetic(size + 30, 2, 2 + random.below(5));
    rows.seed = size;
    const double train = random.uniform(0.2, 0.8);
    const std::string spec = concat("holdout(train=", train, ")");
    const std::vector<Fold> folds = folds_of(spec, rows);
    ASSERT_EQ(folds.size(), 1);
    EXPECT_EQ(folds[0].train.size() + folds[0].test.size(), rows.ranks.size());
    for (Rank k = 0; k < 6; ++k) {
      EXPECT_NEAR(static_cast<double>(std::ranges::count(gather(rows.ranks, folds[0].train), k)),
                  train * static_cast<double>(std::ranges::count(rows.ranks, k)), 0.501);
    }
    ++rows.seed;
    EXPECT_NE(folds_of(spec, rows), folds);
    for (std::int64_t i = 0; i < std::ssize(rows.ranks); ++i) rows.groups.push_back(i / 3);
    EXPECT_FALSE(share_a_key(rows.groups, folds_of(spec, rows).at(0)));
  });
  EXPECT_EQ(folds_of("holdout(0.99)", synthetic(6, 1, 2)).at(0).test.size(), 1);
}

TEST(Splitters, ARollingWindowTrainsOnTheDaysBeforeTheGap) {
  const Rows rows = on_days({1, 2, 3, 4, 5, 6, 7, 8, 9});
  EXPECT_THAT(folds_of("expanding(folds=2,window=2)", rows),
              ElementsAre(Fold{{1, 2}, {3, 4, 5}}, Fold{{4, 5}, {6, 7, 8}}));
  EXPECT_THAT(folds_of("expanding(folds=2,gap=1,window=3)", rows),
              ElementsAre(Fold{{0, 1}, {3, 4, 5}}, Fold{{2, 3, 4}, {6, 7, 8}}));
  EXPECT_THAT(error_of([&] { folds_of("expanding(window=0.5)", rows); }),
              mentions("window of 0.5 days"));
}

TEST(Splitters, WorkedExamples) {
  EXPECT_THAT(folds_of("chronological", on_days({5, 1, 2, 3, 4})),
              ElementsAre(Fold{{1, 2, 3, 4}, {0}}));
  EXPECT_THAT(folds_of("expanding(folds=2,gap=1)", on_days({1, 2, 3, 4, 6, 7})),
              ElementsAre(Fold{{0}, {2, 3}}, Fold{{0, 1, 2, 3}, {4, 5}}));
  Rows rows = synthetic(4, 1, 2);
  rows.groups = {9, 4, 9, 1};
  EXPECT_THAT(folds_of("by-group", rows),
              ElementsAre(Fold{{1, 3}, {0, 2}}, Fold{{0, 2, 3}, {1}}, Fold{{0, 1, 2}, {3}}));
}

TEST(Splitters, OneHugeDateIsWarnedOfAndInnerFoldsDivideIt) {
  std::vector<std::int64_t> days{1, 2, 3, 4};
  days.resize(100, 5);
  const Rows rows = on_days(days);
  const Host host;
  split_rows("kfold", rows.data(), Purpose::evaluation, host.context());
  EXPECT_THAT(host.said(), mentions("has very few"));
  for (const Fold& fold : inner_folds(rows.data(), context()).folds) {
    EXPECT_NEAR(static_cast<double>(fold.train.size()), 80, 2);
  }
}

TEST(Splitters, TooFewDatesAreAnErrorButInnerFoldsCope) {
  const Rows rows = on_days({1, 1, 1, 1, 2, 2, 2});
  EXPECT_THAT(error_of([&] { folds_of("kfold", rows); }),
              mentions("at least 5 dates", "there are 2"));
  EXPECT_THAT(error_of([&] { folds_of("expanding", rows); }),
              mentions("at least 6 distinct dates"));
  EXPECT_THAT(error_of([&] { folds_of("by-group", rows); }), mentions("--group"));
  EXPECT_THAT(error_of([&] { folds_of("chronological", synthetic(9, 1, 2)); }), mentions("--time"));
  const Split inner = inner_folds(rows.data(), context());
  EXPECT_EQ(inner.folds.size(), 5);
  EXPECT_THAT(inner.note, mentions("too few dates"));
}

TEST(Splitters, WithTooFewGroupsInnerFoldsStillKeepDatesWhole) {
  Random random(1);
  Rows rows = random_dates(random, 90);
  for (std::int64_t i = 0; i < 100; ++i) rows.groups.push_back(i % 3);
  for (const Fold& fold : inner_folds(rows.data(), context()).folds) {
    EXPECT_FALSE(share_a_key(rows.times, fold));
  }
}

TEST(HoldOut, TakesWholeGroupsUnlessTheyAreTooLarge) {
  for (const std::int64_t groups : {50, 3}) {
    Rows rows = synthetic(200, 1, 3);
    for (std::int64_t i = 0; i < 200; ++i) rows.groups.push_back(i % groups);
    const Fold fold = hold_out(rows.data(), 0.1, 1);
    EXPECT_EQ(fold.test.size(), 20);
    EXPECT_EQ(fold.train.size(), 180);
    EXPECT_EQ(share_a_key(rows.groups, fold), groups == 3);
  }
}

}  // namespace
}  // namespace ordkit::test

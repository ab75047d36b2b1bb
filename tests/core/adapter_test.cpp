// What a component gets that does not declare `takes_categories`.
#include "ordkit/host/indicator_adapter.hpp"
#include "ordkit/sdk/subset.hpp"
#include "support/host.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

using testing::ElementsAre;
using testing::IsNan;

TEST(IndicatorAdapter, GivesEachCategoryWithRowsAnIndicator) {
  Rows rows(Matrix(3, 2, {2, 0.5, missing, 1.5, 0, 2.5}), {0, 1, 0}, 2);
  rows.declare_category(0, 3);
  const IndicatorAdapter adapter(rows.data());
  EXPECT_THAT(adapter.feature_names(rows.data()),
              ElementsAre("x1=c0", "x1=c2", "x1=(missing)", "x2"));
  const Matrix features = adapter.expand(Matrix(3, 2, {2, 7, missing, missing, 1, 9}));
  EXPECT_THAT(features.row(0), ElementsAre(0, 1, 0, 7));
  EXPECT_THAT(features.row(1), ElementsAre(0, 0, 1, IsNan()));
  EXPECT_THAT(features.row(2), ElementsAre(IsNan(), IsNan(), IsNan(), 9));
}

TEST(IndicatorAdapter, PoolsTheRarestAndSurvivesSavingUnderAFrozenComposite) {
  // The last 99 of 20,000 categories have two rows each, and those are at level 1.
  constexpr std::size_t count = 20'000;
  Rows rows(Matrix(count + 99, 1), {}, 2);
  rows.declare_category(0, count);
  for (std::size_t i = 0; i < count + 99; ++i) {
    rows.features(i, 0) = static_cast<double>(i < count ? i : i - 99);
    rows.ranks.push_back(i + 99 >= count ? 1 : 0);
  }
  const std::vector<std::string> names = IndicatorAdapter(rows.data()).feature_names(rows.data());
  ASSERT_EQ(names.size(), 100);
  EXPECT_EQ(names.front(), "x1=c19901");
  EXPECT_EQ(names.back(), "x1=(other)");

  const std::string bytes =
      saved(*fit_component<OrdinalModel>("composite-c(ridge)+round", rows.data(), context()));
  Reader in(bytes, {.columns = 1, .levels = 2});
  // Enough rows to be expanded in several parts.
  std::vector<std::size_t> picks(100'000);
  for (std::size_t i = 0; i < picks.size(); ++i) picks[i] = i % rows.ranks.size();
  EXPECT_EQ(load_component<OrdinalModel>(in, context())
                ->predict(gather_rows(rows.features, picks), context())
                .ranks,
            gather(rows.ranks, picks));
}

TEST(IndicatorAdapter, ACodeWithoutANameIsRefusedInTraining) {
  Rows rows(Matrix(2, 1, {0, 2}), {0, 1}, 2);
  rows.declare_category(0, 2);
  EXPECT_THAT(error_of([&] { fit_component<Regressor>("ridge", rows.data(), context()); }),
              mentions("the code 2 for x1"));
}

}  // namespace
}  // namespace ordkit::test

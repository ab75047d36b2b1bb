// What the host makes of columns once they are read: levels, weights, costs and features.
#include <set>

#include "support/reading.hpp"

namespace ordkit::test {
namespace {

using testing::ElementsAre;

TEST(Table, TargetsAndWeightsAreChecked) {
  EXPECT_THAT(refusal("x,y\n1,a\n2,c\n", {.levels = {"a", "b"}}),
              mentions("line 3, column 'y': 'c'", "--levels"));
  EXPECT_THAT(refusal("x,y\n1,1\n2,2\n3,x\n"), mentions("line 4, column 'y': 'x'"));
  EXPECT_THAT(refusal("x,y\n1,1\n2,1.0\n"), mentions("only one level"));
  EXPECT_THAT(refusal("x,w,y\n1,1,1\n2,-1,2\n", {.weight = "w"}),
              mentions("line 3, column 'w'", "'-1'", "negative"));
  std::string continuous = "x,y\n";
  for (int i = 0; i < 30; ++i) continuous += concat(i, ",", i + 0.25, "\n");
  EXPECT_THAT(refusal(continuous), mentions("looks continuous"));

  const lab::Table table =
      read_text("x,y\n1,None\n2,NA\n3,\n4,high\n5,null\n", {.levels = {"None", "NA", "High"}});
  EXPECT_THAT(table.ranks, ElementsAre(0, 1, 2));
  EXPECT_THAT(read_text("x,y\n1,10\n2,-1\n3,2\n").levels.values, ElementsAre(-1, 2, 10));
  EXPECT_THAT(read_text("x,y\n1,5.0\n2,1\n", {.levels = {"5", "2", "1"}}).costs.row(0)[2], 4);
}

TEST(Table, UselessColumnsAreLeftOutAndPitfallsNamed) {
  std::string text = "name,id,leak,same,code,y\n";
  for (int i = 0; i < 40; ++i) {
    text += concat("monster ", i, ",", i, ",", i == 0 ? 20 : i % 2 * 10, ",7,", i % 5, ",",
                   i == 0 ? 2 : i % 2, "\n");
  }
  const Host host;
  const lab::Table table = read_text(text, {.categorical = {"CODE"}}, host.context());
  EXPECT_THAT(table.features.names(), ElementsAre("leak", "code"));
  EXPECT_EQ(table.features.columns.back().categories()->names.size(), 5);
  EXPECT_THAT(host.said(), mentions("'name' looks like an identifier", "'same' is constant",
                                    "'leak' copies the target", "'id' only numbers the rows",
                                    "level '2' has fewer than 5 rows"));
}

TEST(Table, ACodeForAMissingValueIsNamed) {
  const Host host;
  read_text("a,b,y\n8.5,99,1\n-999,80,2\n-999,,1\n14,70,2\n", {}, host.context());
  EXPECT_THAT(host.said(), mentions("'a' has -999 in 2 rows"));
  EXPECT_THAT(host.said(), testing::Not(mentions("'b'")));
}

TEST(Table, CodesAndLabelsKeepTheirSpelling) {
  const lab::Table table = read_text(
      "c,g,y\n01,12345678901234567890,+1\n1,12345678901234567891,-1\n1.0,1.10,0\n1.10,1.1,1\n",
      {.group = "g", .categorical = {"c"}});
  EXPECT_THAT(table.features.columns[0].categories()->names.entries(),
              ElementsAre("01", "1", "1.10"));
  EXPECT_EQ(std::set(table.groups.keys.begin(), table.groups.keys.end()).size(), 4);
  EXPECT_THAT(table.levels.labels, ElementsAre("-1", "0", "+1"));
}

TEST(Table, CategoriesThatLookAlikeStayApartWithAWarning) {
  const Host host;
  EXPECT_EQ(read_text("s,y\nNorth,1\nnorth.,2\nNorth,2\n", {}, host.context())
                .features.columns[0]
                .categories()
                ->names.size(),
            2);
  EXPECT_THAT(host.said(), mentions("'North' and 'north.', which count as different categories"));
}

TEST(Table, AGroupIsOneInAnySpellingAndCategoriesWithinGroupsAreNamed) {
  std::string text = "shop,g,y\n";
  for (int i = 0; i < 60; ++i) {
    text += concat("s", i % 15, ",", i % 3 > 0 ? "South" : std::array{"North", "north "}[i / 30],
                   ",", i % 2, "\n");
  }
  const Host host;
  const lab::Table table = read_text(text, {.group = "g"}, host.context());
  EXPECT_EQ(std::set(table.groups.keys.begin(), table.groups.keys.end()).size(), 2);
  EXPECT_THAT(host.said(), mentions("'shop' has many categories, each within one group"));
}

TEST(Table, CostTablesMayBeBareOrLabelledInAnyOrder) {
  const Scratch folder;
  const auto costs = [&](const std::string& text) {
    return read_text("x,y\n1,lo\n2,hi\n",
                     {.levels = {"lo", "hi"}, .cost = folder.write("cost.csv", text)})
        .costs.release();
  };
  for (const char* text : {"0,1.5\n4,0\n", "lo;hi\n0;1,5\n4;0\n", ",hi,lo\nhi,0,4\nlo,1.5,0\n",
                           "hi,4,0\nlo,0,1.5\n"}) {
    EXPECT_THAT(costs(text), ElementsAre(0, 1.5, 4, 0)) << text;
  }
  EXPECT_THAT(error_of([&] { costs("0,1\n"); }), mentions("2 rows of 2"));
  EXPECT_THAT(error_of([&] { costs("0,1\n-1,0\n"); }), mentions("line 2", "'-1' is not a cost"));
}

TEST(Table, RowsWithoutATargetHaveNoSayInWhatAColumnIs) {
  std::string text = "kind,y\n";
  for (int i = 0; i < 30; ++i) text += concat("k", i % 3, ",", i % 2, "\nother ", i, ",\n");
  EXPECT_THAT(read_text(text).features.columns.at(0).categories()->names.entries(),
              ElementsAre("k0", "k1", "k2"));
}

TEST(Table, AClosingTotalOrAverageIsNoLevel) {
  std::string text = "x,y\n";
  for (int i = 0; i < 20; ++i) text += concat(i % 7, ",", 1 + i % 4, "\n");
  EXPECT_THAT(refusal(text + "57,50\n,\n"), mentions("line 22", "50 is the total"));
  EXPECT_THAT(refusal(text + "2.85,2.5\n57,50\n"), mentions("line 22", "2.5 is the average"));
  EXPECT_EQ(read_text(text + "3,49\n").levels.size(), 5);
  EXPECT_EQ(read_text(text + "3,50\n4,50\n").levels.size(), 5);
}

}  // namespace
}  // namespace ordkit::test

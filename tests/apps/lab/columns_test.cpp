// Which kind a column is given, and how new rows are read as that kind.
#include "ordkit/lab/model.hpp"
#include "support/property.hpp"
#include "support/reading.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

using lab::ColumnKind;
using testing::DoubleEq;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;
using Cells = std::vector<std::string>;

/// The column x, with levels 0, 1, 0 and so on.
std::string csv_of(const Cells& cells) {
  std::string csv = "x,y\n";
  for (std::size_t i = 0; i < cells.size(); ++i) csv += concat("\"", cells[i], "\",", i % 2, "\n");
  return csv;
}

/// The same cells must give the same column from a file and from memory.
lab::Column column_of(const Cells& cells, const lab::TableOptions& given = {}) {
  lab::TableOptions options = given;
  options.target = "y";
  std::vector<std::vector<lab::Frame::Value>> rows;
  for (const std::string& cell : cells) {
    rows.push_back({cell, static_cast<double>(rows.size() % 2)});
  }
  const lab::Table from_file = read_text(csv_of(cells), options);
  const lab::Table from_memory =
      lab::make_table(lab::Frame::from_rows({"x", "y"}, rows), options, context());
  EXPECT_EQ(contents(from_memory), contents(from_file));
  EXPECT_EQ(from_memory.features.columns[0].kind(), from_file.features.columns[0].kind());
  return from_file.features.columns[0];
}

Cells categories_of(const Cells& cells, const lab::TableOptions& options = {}) {
  const lab::Column column = column_of(cells, options);
  return column.categories() != nullptr ? column.categories()->names.entries() : Cells();
}

std::vector<double> times_of(const Cells& cells, lab::TimeKind kind) {
  const lab::Times times = std::get<lab::Times>(column_of(cells).cells);
  EXPECT_EQ(times.format.kind, kind);
  return times.days;
}

/// It gives each training row's own level.
lab::Model memoriser(const Cells& cells, const lab::TableOptions& options = {}) {
  return fit_and_reload(read_text(csv_of(cells), options), "knn(k=1)+round");
}

std::string levels_for(const lab::Model& model, const Cells& cells,
                       const Context& where = context(), const lab::ReadOptions& read = {}) {
  const Cells lines = split(
      predict_text(model, Scratch().write("new.csv", csv_of(cells)), {.read = read}, where), '\n');
  return join(std::span(lines).subspan(1), "");
}

TEST(Columns, DigitsWithALeadingZeroAreCodes) {
  EXPECT_THAT(categories_of({"10160", "06042", "10160", "", "900"}),
              ElementsAre("900", "06042", "10160"));
  EXPECT_THAT(categories_of({"01", "2A", "75", "75"}), ElementsAre("01", "75", "2A"));
  EXPECT_THAT(
      categories_of({"01234567890123456789", "11234567890123456789", "11234567890123456788"}),
      testing::SizeIs(3));
  EXPECT_THAT(column_of({"01", "2.5", "0"}).values(), ElementsAre(1, 2.5, 0));
  EXPECT_THAT(column_of({"0", "0.5", "10"}).values(), ElementsAre(0, 0.5, 10));
  // A spreadsheet drops the zero.
  EXPECT_EQ(levels_for(memoriser({"10160", "06042"}), {"6042", "10160.0", "06042"}), "101");
}

TEST(Columns, OnePaddedCellMakesNoCodesOfMeasurements) {
  Cells amounts{"050"};
  Cells ages{"07"};
  for (int i = 0; i < 300; ++i) {
    amounts.push_back(to_text(100 + i));
    ages.push_back(to_text(i % 30));
  }
  EXPECT_EQ(column_of(amounts).values()[0], 50);
  EXPECT_EQ(column_of(ages).values()[0], 7);
  EXPECT_THAT(column_of({"-05", "03", "12"}).values(), ElementsAre(-5, 3, 12));
}

TEST(Columns, ASingleValueIsACategorySoThatAnotherIsNoticed) {
  const Host host;
  levels_for(memoriser({"1", "", "1.0", ""}), {"1", "0", "", "0"}, host.context());
  EXPECT_THAT(host.said(), mentions("line 3, column 'x': '0' was not seen", "2 of 4 rows"));
}

TEST(Columns, ACodeThatComesLateInALongFileStillDecides) {
  std::string csv = "x,y\n";
  for (int i = 0; i < 1'500'000; ++i) csv += i % 2 == 0 ? "10160,0\n" : "61153,1\n";
  const lab::Table table = read_text(csv + "06042,0\n");
  EXPECT_THAT(table.features.columns[0].categories()->counts(), ElementsAre(1, 750'000, 750'000));
}

TEST(Columns, SpellingsAreOneCategoryButForShortCodesAndDeclaredColumns) {
  const Cells spellings{"New York",   "new  york", "NEWYORK", "New York", "\u00c9vry",
                        "e\u0301vry", "No",        "no",      "no"};
  EXPECT_THAT(categories_of(spellings), ElementsAre("New York", "no", "\u00e9vry"));
  EXPECT_THAT(categories_of(spellings, {.categorical = {"x"}}), testing::SizeIs(7));
  EXPECT_THAT(categories_of({"AA", "Aa", "aa", "other", "Other"}),
              ElementsAre("AA", "Aa", "aa", "other"));
  EXPECT_THAT(categories_of({"lot 1 23", "lot 12 3", "Lot1 23"}), testing::SizeIs(2));

  const Host host;
  EXPECT_EQ(levels_for(memoriser({"Aa", "New York"}), {" NEW\u00a0york", "Aa"}, host.context()),
            "10");
  EXPECT_EQ(host.said(), "");
  levels_for(memoriser({"Aa", "New York"}), {"AA"}, host.context());
  levels_for(memoriser({"east", "west"}, {.categorical = {"x"}}), {"West"}, host.context());
  EXPECT_THAT(host.said(), mentions("'AA' was not seen", "'West' was not seen"));
}

TEST(Columns, DatesTimesOfDayAndDurationsCountDays) {
  using enum lab::TimeKind;
  EXPECT_THAT(times_of({"1970-01-11", "", "2 Feb 2024 6:00 PM", "1969-12"}, date),
              ElementsAre(10, IsNan(), 19'755.75, -31));
  EXPECT_THAT(times_of({"20240202", "19700102"}, date), ElementsAre(19'755, 1));
  EXPECT_THAT(times_of({"06:00", "12:00 am", "1:30:00\u202fPM", "18:00:00"}, time_of_day),
              ElementsAre(0.25, 0, 13.5 / 24, 0.75));
  for (const char* text : {"36:00:00", "36:00", "2160:00.0", "1 day, 12:00:00", "1 days 12:00:00",
                           "1d 12h", "P1DT12H", "1.5 days", "35 hours 60 min", "PT129600S"}) {
    EXPECT_THAT(times_of({text, "-1 days +18:00:00"}, duration), ElementsAre(DoubleEq(1.5), -0.25))
        << text;
  }
  EXPECT_THAT(column_of({"20240202", "20241302"}).values(), ElementsAre(20'240'202, 20'241'302));
  for (const Cells& labels : {Cells{"20s", "30s", "40s"},
                              {"16:9", "4:3"},
                              {"2011-12", "2012-13"},
                              {"2008-09", "2009-10"},
                              {"4-4-2", "4-3-3"},
                              {"1.2.10", "1.3.11"},
                              {"1:10", "1:20", "1:10", "1:20", "1:10", "1:20"},
                              {"P1M", "P2M"}}) {
    EXPECT_EQ(column_of(labels).kind(), ColumnKind::category) << labels[0];
  }
}

TEST(Columns, TimesThatCouldBeMisreadAreRefused) {
  EXPECT_THAT(refusal(csv_of({"01/02/2024", "03/04/2024"})),
              mentions("line 2, column 'x'", "--dates"));
  EXPECT_THAT(refusal(csv_of({"800 hours", "1,000 hours"})), mentions("--decimal"));
  EXPECT_THAT(refusal(csv_of({"1:02:03", "59:30"})),
              mentions("line 3", "'59:30'", "minutes and seconds"));
  Cells days{"soon"};
  for (int day = 1; day < 29; ++day) days.push_back(concat("2024-02-", day));
  EXPECT_THAT(refusal(csv_of(days)), mentions("line 2", "'soon' is not a date"));
  EXPECT_EQ(column_of(days, {.read = {.missing = {{"soon"}}}}).kind(), ColumnKind::time);
}

TEST(Columns, AModelRemembersItsTimesAndTheOrderOfTheirDates) {
  const lab::Model day_first = memoriser({"13/01/2024", "13/11/2024"});
  EXPECT_EQ(levels_for(day_first, {"01/12/2024", "12/01/2024", "2024-12-25", "NA"}).substr(0, 3),
            "101");
  EXPECT_EQ(
      levels_for(day_first, {"01/12/2024"}, context(), {.dates = lab::DateOrder::month_first}),
      "0");
  EXPECT_THAT(error_of([&] { levels_for(day_first, {"12/25/2024"}); }),
              mentions("line 2", "day-first", "--dates"));
  // As a number of days since 1970, a spreadsheet's serial number would be 70 years off.
  EXPECT_THAT(error_of([&] { levels_for(day_first, {"45300"}); }),
              mentions("'45300' is not a date"));
  const lab::Model unordered = memoriser({"2024-01-13", "2024-11-13"});
  EXPECT_THAT(error_of([&] { levels_for(unordered, {"01/12/2024"}); }),
              mentions("more than one way"));
  EXPECT_EQ(levels_for(memoriser({"08:00", "20:00"}), {"7:30 PM", "9:00:00", "3:00 PM EST"}),
            "101");
  EXPECT_EQ(levels_for(memoriser({"Jan-20", "Feb-21", "Mar-22"}), {"Jan-20", "Mar-22"}), "00");
}

TEST(Columns, NewClocksAreReadInTheUnitsOfTheTrainingOnesOrRefused) {
  EXPECT_EQ(levels_for(memoriser({"1:39.843", "1:02:03"}), {"1:40", "59:00"}), "01");
  for (const auto& [trained, given] : {std::pair(Cells{"0:45:10", "1:02:03"}, "19:30"),
                                       {Cells{"00:45:10", "01:02:03"}, "45:10"},
                                       {Cells{"45:10", "59:30"}, "0:59:30"}}) {
    const lab::Model model = memoriser(trained);
    EXPECT_THAT(error_of([&, cell = given] { levels_for(model, {cell}); }),
                mentions("minutes and seconds"))
        << given;
  }
}

TEST(Columns, DurationsWithATypeFindCategoriesThatSpellThem) {
  const lab::Model model =
      memoriser({"1 days 00:00:00", "0 days 06:00:00"}, {.categorical = {"x"}});
  const lab::Frame rows{
      .columns = {{"x", lab::Times{{0.25, 1}, {.kind = lab::TimeKind::duration}}}}};
  EXPECT_THAT(model.predict(rows, context()).ranks, ElementsAre(1, 0));
}

TEST(Columns, FeaturesCanBeListed) {
  std::string csv = "name,a,day,broken,y\n";
  for (int i = 0; i < 30; ++i) {
    csv +=
        concat("n", i, ",", i % 4, ",2024-03-", i + 1, ",", i == 3 ? "?" : "1", ",", i % 2, "\n");
  }
  EXPECT_THAT(read_text(csv, {.time = "day", .features = {"DAY", "name"}}).features.names(),
              ElementsAre("name", "day"));
  EXPECT_THAT(refusal(csv, {.features = {"a", "y"}}), mentions("'y' is the target"));
  EXPECT_THAT(refusal(csv, {.features = {"a"}, .ignore = {"a"}}),
              mentions("both --features and --ignore"));
  EXPECT_THAT(refusal(csv, {.features = {"nmae"}}), mentions("did you mean 'name'"));
}

TEST(Columns, NewRowsNeedOnlyTheColumnsThatTheModelReads) {
  const lab::Table table = read_text("site,x,z,y\na,0,5,0\nb,1,4,1\n");
  const auto model = [&](const char* spec) { return fit_and_reload(table, spec); };
  EXPECT_EQ(levels_for(model("column(name=x)+round"), {"0.9", "0.2"}), "10");
  EXPECT_THAT(error_of([&] { levels_for(model("column(name=\"site=b\")+round"), {"1"}); }),
              mentions("lacks the column 'site',"));
  EXPECT_THAT(error_of([&] { levels_for(model("ridge+round"), {"1"}); }), mentions("'site', 'z'"));
}

TEST(Columns, AModelKeepsASummaryOfEach) {
  std::string csv = "age,c,w,y\n,,20,0\n";
  for (int i = 1; i <= 40; ++i) csv += concat(i, ",", i <= 10 ? "b" : "a", ",2,", i % 2, "\n");
  const auto summaries = fit_and_reload(read_text(csv, {.weight = "w"}), "baseline").summaries();
  ASSERT_EQ(summaries.size(), 2);
  EXPECT_THAT(summaries[0].quantiles, ElementsAre(1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26,
                                                  28, 30, 32, 34, 36, 38, 40));
  EXPECT_THAT(summaries[1].category_counts, ElementsAre(60, 20));
  EXPECT_EQ(summaries[0].missing_share, 0.2);
  EXPECT_EQ(summaries[1].missing_share, 0.2);

  lab::Numbers cycle;
  for (int i = 0; i < 100'000; ++i) cycle.values.push_back(i == 777 ? -5 : i % 21);
  const std::vector<double> sampled = lab::ColumnSummary::of({"x", cycle}, {}).quantiles;
  EXPECT_THAT((std::array{sampled[0], sampled[10], sampled[20]}),
              ElementsAre(-5, DoubleNear(10, 1), 20));
}

TEST(Columns, QuantilesAreThoseOfTheSortedRowsRepeatedByWeight) {
  for_all(200, 300, [](Random& random, std::size_t size) {
    const std::size_t shape = random.below(4);
    lab::Numbers column;
    std::vector<double> weights;
    std::vector<double> repeated;
    while (weights.size() <= size) {
      const double z = random.normal();
      const double value = std::array{z, std::round(z), std::exp(30 * z), 3e307 * z}[shape];
      column.values.push_back(value);
      weights.push_back(static_cast<double>(1 + random.below(3)));
      repeated.insert(repeated.end(), static_cast<std::size_t>(weights.back()), value);
    }
    std::ranges::sort(repeated);
    std::vector<double> expected{repeated.front()};
    for (std::size_t q = 1; q <= 20; ++q) {
      expected.push_back(repeated[(q * repeated.size() + 19) / 20 - 1]);
    }
    EXPECT_EQ(lab::ColumnSummary::of({"x", column}, weights).quantiles, expected);
  });
}

TEST(Columns, AMillionCategoriesAreTheMost) {
  const auto table_with = [](int count) {
    Cells names;
    lab::Numbers levels;
    std::vector<lab::Code> codes;
    for (int i = 0; i < count; ++i) {
      names.push_back(concat("c", i));
      codes.push_back(i);
      levels.values.push_back(i % 2);
    }
    return lab::make_table(
        {.columns = {{"x", lab::Categories{codes, lab::Dictionary(names)}}, {"y", levels}}},
        {.target = "y", .categorical = {"x"}}, context());
  };
  EXPECT_EQ(lab::Model::fit(table_with(1'000'000), "ridge+round", {}, context())
                .schema()[0]
                .categories.size(),
            1'000'000);
  EXPECT_THAT(error_of([&] { table_with(1'000'001); }), mentions("1000001 categories", "--ignore"));
}

}  // namespace
}  // namespace ordkit::test

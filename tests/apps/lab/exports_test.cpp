// Cells and layouts as spreadsheets and survey tools write them.
#include "support/analysis.hpp"
#include "support/reading.hpp"

namespace ordkit::test {
namespace {

using testing::ElementsAre;
using testing::Not;

std::string fault(const std::string& name) {
  return read(source_path("fixtures/faults/files/" + name + ".csv"));
}

/// The cells, parted by bars, as the column x, with the levels 1 and 2 in turn.
std::string with_feature(const std::string& cells, std::string_view delimiter = ",") {
  std::string csv = concat("x", delimiter, "y\n");
  int row = 0;
  for (const std::string& cell : split(cells, '|')) {
    csv += concat("\"", cell, "\"", delimiter, 1 + row++ % 2, "\n");
  }
  return csv;
}

std::string with_target(const std::string& cells) {
  std::string csv = "x,y\n";
  int row = 0;
  for (const std::string& cell : split(cells, '|')) csv += concat(row++ % 2, ".5,\"", cell, "\"\n");
  return csv;
}

std::string numbers_of(const std::string& cells, std::string_view delimiter = ",") {
  const lab::Table table = read_text(with_feature(cells, delimiter), {.features = {"x"}});
  return table.features.columns[0].kind() == lab::ColumnKind::category
             ? "categories"
             : join(table.features.columns[0].values(), " ");
}

TEST(Exports, EachFaultyFileReadsAsItsCleanTwin) {
  for (const auto& [name, twin, note] : std::vector<std::array<std::string, 3>>{
           {"percent", "clean", "unit '%'"},
           {"comment-line", "clean", "line 1: comments"},
           {"repeated-name", "survey-clean", "constant"},
           {"survey-two-headers", "survey-clean", "line 2: skipped"},
           {"survey-three-headers", "survey-clean", "lines 2, 3: skipped"}}) {
    const Host host;
    EXPECT_EQ(contents(read_text(fault(name), {}, host.context())),
              contents(read_text(fault(twin))))
        << name;
    EXPECT_THAT(host.said(), mentions(note));
  }
  const lab::Table clean = read_text(fault("clean"));
  EXPECT_EQ(read_text(fault("numbered-labels")).ranks, clean.ranks);
  EXPECT_THAT(read_text(fault("true-false")).levels.labels, ElementsAre("FALSE", "TRUE"));
  const lab::Table dollars = read_text(fault("dollars"));
  for (std::size_t i = 0; i < clean.rows(); ++i) {
    EXPECT_EQ(dollars.features.columns[0].feature(i),
              30 * clean.features.columns[0].feature(i) + 0.5);
  }
  EXPECT_EQ(read_text(fault("stata-dates")).features.columns.back().text(0), "2024-01-05");
  EXPECT_THAT(refusal(fault("multi-select")), mentions("'tools'", "list of answers"));
  EXPECT_THAT(refusal(fault("no-answer-codes")), mentions("--missing y=98,99"));
}

TEST(Exports, MissingCodesKeepToTheirColumnAlsoInNewRows) {
  const Scratch scratch;
  const std::string file = scratch.write("rows.csv", fault("codes-in-one-column"));
  const auto fit = [&](const std::string& markers) {
    return run_ordkit({"fit", file, "--target", "y", "--model", "ridge+round", "-o",
                       scratch / "model", "--missing", markers});
  };
  EXPECT_THAT(fit("8,9").err, mentions("cells in 'school'", "cells in 'y'", "COLUMN=8,9"));
  EXPECT_THAT(fit("why=8,9").err, mentions("'why'"));
  EXPECT_THAT(fit("y=8,9").err,
              testing::AllOf(mentions("rows with no 'y'"), Not(mentions("school"))));

  const Analysis model("ordinal-boost", fault("codes-in-one-column"),
                       {.read = {.missing_by_column = {{"y", {"8", "9"}}, {"School", {"7"}}}}});
  const auto answers =
      model.predict("age,region,q,school\n7,north,1,7\n7,north,1,NA\n", {.probabilities = true});
  EXPECT_EQ(answers[1], answers[2]);
  const lab::Table table = read_text("a,b,y\n9,9,1\n1,NA,2\n2,3,1\n3,4,2\n",
                                     {.read = {.missing_by_column = {{"b", {"9"}}}}});
  EXPECT_EQ(contents(table), "a|b\n9||1\n1||2\n2|3|1\n3|4|2\n");
}

TEST(Exports, OneUnitOrPlainThousandsMakeNumbers) {
  for (const auto& [cells, numbers] : std::vector<std::pair<std::string, std::string>>{
           {"12 kg|7.5KG|0", "12 7.5 0"},
           {"1 star|2 stars", "1 2"},
           {"-$5|$-6|($1,200.50)|7", "-5 -6 -1200.5 7"},
           {"1.234,5 \u20ac|1.200 \u20ac", "1234.5 1200"},
           {"CHF 1'234.5|CHF 7", "1234.5 7"},
           {"1\u202f234\u202f567|12 000", "1234567 12000"},
           {"1,200|1,234,567", "1200 1234567"},
           {"1.000|1.234.567", "1000 1234567"},
           {"1,200|0.5", "1200 0.5"},
           {"1.200|1.5", "1.2 1.5"},
           {"25.5 kg/m2|30 kg/m2", "25.5 30"},
           {"1|.|.a|3", "1 nan nan 3"},
           {"1,5|0,5", "1.5 0.5"},
           {"A12|A13", "categories"},
           {"3G|4G", "categories"},
           {"10-19|20-29", "categories"},
           {"4th|5th", "categories"},
           {"5 mg|placebo", "categories"},
           {"(1)|(2)", "categories"},
           {".c|.h", "categories"}}) {
    EXPECT_EQ(numbers_of(cells), numbers) << cells;
  }
  EXPECT_EQ(numbers_of("1,000|2,500.25", ";"), "1000 2500.25");
  EXPECT_EQ(contents(read_text("a,b,y\n\"1,200\",0.5,1\n\"3,400\",1.5,2\n")),
            "a|b\n1200|0.5|1\n3400|1.5|2\n");
  EXPECT_EQ(contents(read_text("a;b;y\n1.200;0,5;1\n3.400;1,5;2\n")),
            "a|b\n1200|0.5|1\n3400|1.5|2\n");
  EXPECT_THAT(refusal(with_feature("$1,200|$3,400")), mentions("--decimal"));
  EXPECT_THAT(refusal(with_feature("$1,018|$981", ";")), mentions("--decimal"));
  EXPECT_THAT(refusal(with_feature("47%|50%|0.3")), mentions("one unit"));

  std::string weights = "3 lb";
  for (int i = 0; i < 30; ++i) weights += concat("|", 50 + i, " kg");
  EXPECT_THAT(refusal(with_feature(weights)),
              testing::AllOf(mentions("one unit"), Not(mentions("--categorical"))));
  EXPECT_THAT(refusal(with_feature("1.5|2.5|n.d.")),
              testing::AllOf(mentions("--missing"), Not(mentions("--categorical"))));
}

TEST(Exports, NewRowsKeepToTheTrainingUnit) {
  const auto refusal_of = [](const Analysis& fit, const std::string& cells) {
    return error_of([&] { static_cast<void>(fit.predict(with_feature(cells), {})); });
  };
  const Analysis dollars("ordered-logit(l2=1)", with_feature("$1,200.50|$300|$2,000|$900"));
  const auto expected = dollars.predict(with_feature("1500"), {.probabilities = true});
  for (const char* cell : {"$1,500", "1,500", "1 500 $"}) {
    EXPECT_EQ(dollars.predict(with_feature(cell), {.probabilities = true}), expected) << cell;
  }
  EXPECT_THAT(refusal_of(dollars, "\u00a31500"), mentions("another unit", "'$'"));

  const Analysis grouped("ordered-logit(l2=1)", with_feature("1.234|1.181.883|987.000|5.000"));
  EXPECT_EQ(grouped.predict(with_feature("987.654"), {.probabilities = true}),
            grouped.predict(with_feature("987654"), {.probabilities = true}));
  EXPECT_THAT(refusal_of(Analysis("ridge+round", with_feature("40%|10%|70%|20%")), "0.47"),
              mentions("in doubt"));

  const Analysis bare("ordered-logit(l2=1)", with_feature("40|10|70|20"));
  EXPECT_EQ(bare.predict(with_feature("47%"), {.probabilities = true}),
            bare.predict(with_feature("47"), {.probabilities = true}));
  EXPECT_THAT(refusal_of(bare, "5k"), mentions("in doubt"));
  EXPECT_THAT(refusal_of(Analysis("ridge+round", with_feature("0.4|0.1|0.7|0.2")), "47%"),
              mentions("in doubt"));
}

TEST(Exports, LabelsWithAPlainOrderNeedNoList) {
  for (const auto& [cells, labels, values] : std::vector<std::array<std::string, 3>>{
           {"10. Top|2. Low|4. Mid", "2. Low|4. Mid|10. Top", "2 4 10"},
           {"Yes|no|yes", "no|Yes", "0 1"},
           {"3+|0|2|1", "0|1|2|3+", "0 1 2 3"},
           {"20+|10-19|5-9", "5-9|10-19|20+", "0 1 2"},
           {"1 Agree|-1 Disagree|0 Unsure", "-1 Disagree|0 Unsure|1 Agree", "-1 0 1"},
           {"10 mg|2.5 mg", "2.5 mg|10 mg", "2.5 10"},
           {"0.30000000000000004|0.3|0.1|0.10000000149011612", "0.1|0.3", "0.1 0.3"},
           {"1|2|5|9", "1|2|5|9", "1 2 5 9"},
           {"0|25|50|99", "0|25|50|99", "0 25 50 99"}}) {
    const lab::Levels levels = read_text(with_target(cells)).levels;
    EXPECT_EQ(join(levels.labels, "|"), labels);
    EXPECT_EQ(join(levels.values, " "), values);
  }
  for (const char* cells :
       {"1 week|2 days|3 months", "1a|1b|2a", "500-999|1,000-1,999", "30 cm|1 m|500 mm",
        "yes|no|maybe", "3 mo|6 mo|1 yr", "2k|3k|1M", "1|2|3x"}) {
    EXPECT_THAT(refusal(with_target(cells)), mentions("--levels")) << cells;
  }
  EXPECT_THAT(refusal(with_target("1|2|3|-9|-99|999")), mentions("--missing y=-99,-9,999"));
  EXPECT_THAT(refusal(with_target("1. Low|2. High|3. Don't know")),
              mentions("Don't know", "--missing"));
  EXPECT_THAT(refusal(with_target("1. Well|2. Dead|3. Lost to follow-up")), mentions("--missing"));
  const Host host;
  read_text(with_target("1 Well|2 Ill|3 Worse|4 Bad|5 Dead|9 Moved"), {}, host.context());
  EXPECT_THAT(host.said(), mentions("--missing 'y=9 Moved'"));
  EXPECT_EQ(read_text(with_target("\u20131|0|1")).levels.values, (std::vector<double>{-1, 0, 1}));
  EXPECT_EQ(read_text(with_target("1|2|3|4|5|8|9"), {}, host.context()).levels.size(), 7);
  EXPECT_THAT(host.said(), mentions("--missing y=8,9"));
  EXPECT_THAT(refusal(with_target("1 Low|2 High|99 Won't say")),
              mentions(R"(--missing 'y=99 Won'\''t say')"));
}

TEST(Exports, CommentsAndUnitsAreSkippedButOddRowsAreNot) {
  const std::string rows = "1,2,a,1\n3,4,b,2\n";
  const std::string clean = contents(read_text("p,q,s,y\n" + rows));
  std::string preamble;
  for (int i = 0; i < 200; ++i) preamble += "# p, q, s, y\n";
  for (const std::string& text :
       {concat(preamble, "p,q,s,y\n", rows), concat("p,q,s,y\n#first\n", rows, "# end,,,\n"),
        "p,q,s,y\n(kg),%,,\n" + rows}) {
    EXPECT_EQ(contents(read_text(text)), clean) << text;
  }
  EXPECT_EQ(read_text("# p,q,s,y\n" + rows).rows(), 2);
  EXPECT_EQ(read_text("s,p,y\n#ff0000,1,1\n# 12,2,2\n#N/A,3,1\n").rows(), 3);
  EXPECT_EQ(read_text("#,s,y\n1,a,y\n2,b,n\n3,a,y\n").rows(), 3);
  std::string words = "p,s,y\n# of visits,fish,maybe\n";
  for (int i = 0; i < 10; ++i) words += "red,cat,no\nblue,dog,yes\n";
  EXPECT_EQ(read_text(words, {.levels = {"no", "maybe", "yes"}}).rows(), 21);
  EXPECT_THAT(refusal("p,q,s,y\nabc,def,a,1\n" + rows), mentions("line 2", "not a number"));
  EXPECT_THAT(refusal("p,p,s,y\n" + rows), mentions("both named"));
  EXPECT_EQ(read_text("p,p,s,y\n" + rows, {.ignore = {"p"}}).features.columns.size(), 1);
}

TEST(Exports, DatesOfOtherProgramsAreRead) {
  for (const auto& [cell, date] : std::vector<std::pair<std::string, std::string>>{
           {"05jan2024", "2024-01-05"},
           {"05JAN2024:14:30:00", "2024-01-05 14:30:00"},
           {"2015m1", "2015-01-01"},
           {"2015h2", "2015-07-01"},
           {"3 Sept 2024", "2024-09-03"},
           {"September 3rd, 2024", "2024-09-03"},
           {"Jan 5, 2024, 2:30\u202fPM", "2024-01-05 14:30:00"}}) {
    EXPECT_EQ(read_text(with_feature(cell + "|2000-01-01")).features.columns[0].text(0), date);
  }
  for (const char* zeros : {"000000", "000000000"}) {
    const lab::Table table = read_text(
        concat("t,x,y\n1704412800", zeros, ",1,1\n1704499200", zeros, ",2,2\n"), {.time = "t"});
    EXPECT_THAT(table.times.keys,
                ElementsAre(19'727 * ticks_per_time_unit, 19'728 * ticks_per_time_unit));
  }
}

}  // namespace
}  // namespace ordkit::test

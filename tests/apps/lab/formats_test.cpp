// One table gives one result from every format, and a file that cannot be read says why.
#include <zip.h>
#include <zlib.h>

#include "support/analysis.hpp"
#include "support/reading.hpp"

namespace ordkit::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

std::string fixture(const std::string& name) {
  return read(source_path("fixtures/formats/" + name));
}

std::vector<std::string> word_levels() { return {"poor", "fair", "good", "tr\u00e8s bon"}; }

std::string gzipped(const std::string& bytes, std::size_t times = 1) {
  const Scratch scratch;
  gzFile file = gzopen((scratch / "packed").c_str(), "wb");
  for (std::size_t i = 0; i < times; ++i) gzfwrite(bytes.data(), 1, bytes.size(), file);
  gzclose(file);
  return read(scratch / "packed");
}

std::string zipped(const std::vector<std::pair<std::string, std::string>>& parts) {
  const Scratch scratch;
  zip_t* archive = zip_open((scratch / "packed").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : parts) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0),
                 0);
  }
  zip_close(archive);
  return read(scratch / "packed");
}

/// Styles 1 to 4 are a percentage, a date, elapsed time and a postcode.
std::string workbook(const std::string& rows, const std::string& properties = "") {
  return zipped(
      {{"xl/_rels/workbook.xml.rels",
        R"(<R><R Id="a" Type="x/worksheet" Target="/xl/1.xml"/><R Id="b" Type="x/styles" Target="s.xml"/></R>)"},
       {"xl/workbook.xml", "<w>" + properties + R"(<sheet name="S" r:id="a"/></w>)"},
       {"xl/s.xml",
        R"(<s><numFmt numFmtId="164" formatCode="[$-407]d. mmmm yy;@"/><numFmt numFmtId="165" formatCode="00000"/>
                    <numFmt numFmtId="166" formatCode="0.0 &quot;days&quot;"/><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="166"/>
                    <xf numFmtId="10"/><xf numFmtId="164"/><xf numFmtId="46"/><xf numFmtId="165"/></cellXfs></s>)"},
       {"xl/1.xml", "<x:sheetData>" + rows + "</x:sheetData>"}});
}

std::string header(const std::vector<std::string>& names) {
  return "<row>" +
         join(names, "",
              [](const std::string& name) {
                return R"(<c t="inlineStr"><is><t>)" + name + "</t></is></c>";
              }) +
         "</row>";
}

class EachFormat : public testing::TestWithParam<std::pair<const char*, bool>> {};

TEST_P(EachFormat, GivesTheTableAndThePredictionsOfTheCsv) {
  const auto [name, has_labels] = GetParam();
  const std::string bytes = fixture(name);
  const std::string csv = fixture("table.csv");
  const lab::TableOptions listed{.levels = word_levels()};
  const lab::TableOptions options = has_labels ? lab::TableOptions{} : listed;
  EXPECT_EQ(contents(read_text(bytes, options)), contents(read_text(csv, listed)));
  EXPECT_EQ(read_text(bytes, options).levels.labels, word_levels());

  for (const char* spec :
       {"ordinal-boost(rounds=20)", "corn(epochs=3)", "cumulative-forest(trees=5)"}) {
    const Analysis clean(spec, csv, listed);
    const auto expected = clean.predict(csv, {.probabilities = true});
    EXPECT_EQ(clean.predict(bytes, {.probabilities = true}), expected) << spec;
    EXPECT_EQ(Analysis(spec, bytes, options).predict(csv, {.probabilities = true}), expected)
        << spec;
  }
}

TEST_P(EachFormat, IsReadFromAPipeAndRefusedIfCutShort) {
  const std::string bytes = fixture(GetParam().first);
  const Analysis fit("ridge+round", fixture("table.csv"), {.levels = word_levels()});
  const std::string model = fit.scratch / "model";
  fit.model.save(model);
  const std::string file = fit.scratch.write("any", bytes);
  const Outcome piped =
      Process({"sh", "-c", R"(cat "$1" | "$0" predict "$2" -)", command({})[0], file, model})
          .wait();
  EXPECT_EQ(piped.out, run_ordkit({"predict", model, fit.path}).out) << piped.err;
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() * 3 / 5 + 1), {.levels = word_levels()}),
              mentions("damaged or cut short"));
}

INSTANTIATE_TEST_SUITE_P(
    Formats, EachFormat,
    testing::Values(std::pair("pandas.csv.gz", false), std::pair("pandas.xlsx", false),
                    std::pair("libreoffice.xlsx", false), std::pair("pandas-114.dta", true),
                    std::pair("pandas-118.dta", true), std::pair("haven.dta", true),
                    std::pair("haven.sav", true), std::pair("haven.zsav", true),
                    std::pair("haven.sas7bdat", false), std::pair("haven.xpt", false)),
    [](const auto& each) {
      return join(std::string(each.param.first), "", [](char letter) {
        return std::string(1, std::isalnum(letter) != 0 ? letter : '_');
      });
    });

TEST(Workbooks, TheSheetIsTheFirstWithTheColumnsUnlessOneIsNamed) {
  const std::string book = fixture("pandas.xlsx");
  const Host host;
  EXPECT_EQ(read_text(book, {.levels = word_levels()}, host.context()).rows(), 90);
  EXPECT_THAT(host.said(), mentions("'Data' is read", "--sheet"));
  EXPECT_EQ(read_text(book, {.levels = word_levels(), .read = {.sheet = "few"}}).rows(), 5);
  EXPECT_THAT(refusal(book, {.read = {.sheet = "Date"}}), mentions("sheet", "'Data'"));
  EXPECT_THAT(refusal(book, {.levels = {"poor", "good"}}),
              mentions("sheet 'Data', row 4, column 'y'"));
}

TEST(Workbooks, CellsAreWhatTheirFormatsMakeThem) {
  const std::string rows =
      header({"share", "day", "time", "code", "sum", "flag", "word", "y"}) +
      R"(<row><c s="1"><v>0.07</v></c><c s="2"><v>45296</v></c><c s="3"><v>1.5</v></c><c s="4"><v>6042</v></c>
         <c><f>1+0.1</f><v>1.1000000000000001</v></c><c t="b"><v>1</v></c>
         <c t="inlineStr"><is><r><t>a</t></r><r><t>b</t></r><rPh><t>x</t></rPh></is></c><c><v>1</v></c><c r="K2" t="str"><v>aside</v></c></row>
         <row r="9"><c s="1"><v>1</v></c><c s="2"><v>45297.25</v></c><c s="3"><v>0.25</v></c><c s="4"><v>10115</v></c>
         <c t="e"><v>#N/A</v></c><c t="b"><v>0</v></c><c r="H9"><v>2</v></c></row>)";
  const std::string expected =
      "share|day|time|code|sum|flag|word\n7|2024-01-05|36:00:00|06042|1.1|TRUE|ab|1\n100|2024-01-"
      "06 06:00:00|06:00:00|10115||FALSE||2\n";
  EXPECT_EQ(contents(read_text(workbook(rows))), expected);
  EXPECT_EQ(contents(read_text(workbook(rows), {.read = {.decimal = lab::DecimalMark::comma}})),
            expected);
  EXPECT_THAT(contents(read_text(workbook(rows, R"(<workbookPr date1904="1"/>)"))),
              mentions("2028-01-06"));

  const std::string formulas = header({"x", "z", "y"}) +
                               "<row><c><f>1</f><v/></c><c><v>1</v></c><c><v>1</v></c></"
                               "row><row><c/><c><v>2</v></c><c><v>2</v></c></row>";
  EXPECT_THAT(refusal(workbook(formulas)), mentions("row 2, column 'x'", "no stored value"));
  const std::string zero = header({"x", "y"}) + "<row><c><f>1</f><v>0</v></c><c><v>1</v></c></row>";
  EXPECT_THAT(refusal(workbook(zero, R"(<calcPr fullCalcOnLoad="1"/>)")), mentions("recalculate"));
  EXPECT_EQ(read_text(workbook(formulas), {.ignore = {"x"}}).rows(), 2);
}

TEST(Workbooks, AMergedCellStandsInEachOfItsRows) {
  const std::string rows =
      header({"x", "y"}) +
      R"(<row><c><v>7</v></c><c><v>1</v></c></row><row><c r="B3"><v>2</v></c></row>
      <row><c r="B4"><v>1</v></c></row><row><c><v>8</v></c><c><v>2</v></c></row><mergeCell ref="A2:A3"/>)";
  EXPECT_EQ(contents(read_text(workbook(rows))), "x\n7|1\n7|2\n|1\n8|2\n");
}

TEST(Workbooks, BrokenXmlIsRefused) {
  std::string nested;
  for (int i = 0; i < 100; ++i) nested += "<a>";
  for (const std::string& rows : {nested, "<row><c></row>"s, R"(<row><c t="s"><v>7</v></c></row>)"s,
                                  R"(<row><c r="ZZZZ1"><v>1</v></c></row>)"s}) {
    EXPECT_THAT(refusal(workbook(rows)), mentions("damaged")) << rows;
  }
  EXPECT_THAT(refusal(workbook("")), mentions("is empty"));
  EXPECT_THAT(refusal(workbook(header({"x", "y"}))), mentions("no rows"));
}

TEST(LabelledFiles, LabelsNameCategoriesButNotMeasurementsOrNonAnswers) {
  const std::string file = fixture("codes.dta");
  EXPECT_THAT(refusal(file), mentions("don't know", "--missing y=98"));
  for (const char* marker : {"98", "don't know"}) {
    const lab::Table table = read_text(file, {.read = {.missing_by_column = {{"y", {marker}}}}});
    EXPECT_THAT(table.levels.labels, ElementsAre("low", "mid", "high"));
    EXPECT_THAT(contents(table),
                testing::StartsWith(
                    "x|ends|mg|month|children\n1|1|5|2015-01-01|0|low\n2|2|10|2015-02-01|1|mid\n"));
  }
  for (const std::vector<std::string>& levels :
       {std::vector<std::string>{}, {"1", "2", "3", "4"}}) {
    EXPECT_THAT(read_text(file, {.target = "children", .levels = levels}).ranks,
                ElementsAre(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3));
  }
  EXPECT_THAT(read_text(file, {.target = "ends"}).levels.labels, ElementsAre("1", "2", "3", "4"));
  EXPECT_THAT(read_text(file, {.levels = {"1", "2", "3", "98"}}).ranks, testing::Contains(3));
  EXPECT_THAT(read_text(fixture("haven.sav")).features.columns[2].categories()->names.entries(),
              ElementsAre("west", "north", "Z\u00fcrich"));
}

TEST(Formats, OthersAreNamedWithAWayThatWorks) {
  for (const auto& [bytes, words] : std::vector<std::pair<std::string, std::string>>{
           {"PAR1\x15\x04\0"s, "read_parquet"},
           {"\xd0\xcf\x11\xe0\0"s, "save it as xlsx"},
           {gzipped("X\n\0\0\0\3"s), "write.csv"},
           {gzipped(gzipped("x,y\n")), "twice"},
           {zipped({{"a.csv", "x,y\n"}}), "unpack it"},
           {zipped({{"content.xml", "<a/>"}}), "ods"}}) {
    EXPECT_THAT(refusal(bytes),
                testing::AllOf(mentions(words), testing::Not(mentions("--encoding"))));
  }
  EXPECT_EQ(read_text("PAR1,y\n1,1\n2,2\n").rows(), 2);
  EXPECT_EQ(read_text(gzipped(fixture("haven.dta"))).rows(), 90);
}

TEST(Formats, WhatUnpacksPastTheLimitIsRefused) {
  EXPECT_THAT(refusal(gzipped(std::string(1U << 20U, '\n'), 140)),
              mentions("unpacks to over 128 MB"));
  // Each of these rows would be filled with thousands of empty cells.
  std::string rows;
  for (int i = 0; i < 2'000; ++i) rows += R"(<row><c r="XFD1"><v>1</v></c></row>)";
  EXPECT_THAT(refusal(workbook(header({"x", "y"}) + rows)), mentions("unpacks to over 128 MB"));
}

}  // namespace
}  // namespace ordkit::test

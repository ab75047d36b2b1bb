// Tables as people save them give the clean table, or a message that names the cause.
#include <numeric>

#include "support/files.hpp"
#include "support/host.hpp"
#include "support/property.hpp"
#include "support/reading.hpp"

namespace ordkit::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

TEST(Reading, VariantsOfAFileEqualTheCleanOne) {
  const std::string clean = "x|caf\u00e9\n-1.5|\u00e9|3\n|b|1\n2|b|3\n";
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the formatter wraps the longer files
  for (const std::string& text :
       std::vector<std::string>{"x,caf\u00e9,y\n-1.5,\u00e9,3\n,b,1\n2,b,3",
                                "\ufeffx;caf\u00e9;y\r\n-1,5;\u00e9;3,0\r\nNA;b;1\r\n2;b;3\r\n",
                                "sep=|\nx|caf\u00e9|y\r-1.5|\u00e9|3\rn/a|b|1\r2|b|3\r",
                                "x\tcafe\u0301\tY\n\u22121.5\te\u0301\t3.0\nnull\tb\t1\n+2\tb\t3\n",
                                "Monsters, by y\n\n x , caf\u00e9 ,y,\n\"-1,5\", \"\u00e9\" "
                                ",3,\n,,,\n   \nNaN,b\u00a0,1,\n2,b,3,\n\n",
                                ",x,caf\u00e9,y\n0,-1.5,\u00e9,3\n1,,b,1\n2,2,b,3\n3,9,b,\n",
                                "Unnamed: 0,x,caf\u00e9,y\n0,-1.5,\u00e9,3\n1,,b,1\n2,2,b,3\n",
                                "\"x\"\t\"caf\u00e9\"\t\"y\"\n\"1\"\t-15e-"
                                "1\t\"\u00e9\"\t3\n\"2\"\tNA\t\"b\"\t1\n\"3\"\t2\t\"b\"\t3\n",
                                "y,,\nx,caf\u00e9,y\n-1.5,\u00e9,3,\n,b,1,\n2,b,3,\n"}) {
    EXPECT_EQ(contents(read_text(text)), clean) << text;
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
  EXPECT_EQ(contents(read_text("x,caf\xe9,y\n-1.5,\xe9,3\n,b,1\n2,b,3",
                               {.read = {.encoding = "windows-1252"}})),
            clean);
  EXPECT_EQ(contents(read_text("\xff\xfex\0\t\0y\0\n\0"
                               "1\0\t\0"
                               "2\0\n\0"
                               "3\0\t\0"
                               "4\0"s,
                               {.read = {.encoding = "utf-16"}})),
            "x\n1|2\n3|4\n");
}

struct Dialect {
  explicit Dialect(Random& random)
      : delimiter(",;\t"[random.below(3)]),
        line_end(std::array{"\n", "\r\n", "\r"}[random.below(3)]),
        decimal_comma(random.below(2) == 0),
        quote_all(random.below(3) == 0),
        padded(random.below(3) == 0),
        empty_last_column(random.below(3) == 0) {}

  [[nodiscard]] std::string line(const std::vector<std::string>& cells) const {
    const auto show = [&](const std::string& cell) {
      if (!quote_all && cell.find_first_of({delimiter, '"', '\n'}) == std::string::npos) {
        return padded ? " " + cell + " " : cell;
      }
      std::string quoted = "\"";
      for (const char letter : cell) {
        quoted += letter == '\n' ? line_end : std::string(letter == '"' ? 2 : 1, letter);
      }
      return quoted + '"';
    };
    return join(cells, std::string(1, delimiter), show) +
           std::string(empty_last_column ? 1 : 0, delimiter) + line_end;
  }

  char delimiter;
  std::string line_end;
  bool decimal_comma, quote_all, padded, empty_last_column;
};

/// A file, and the contents that it should give.
std::pair<std::string, std::string> random_table(Random& random, std::size_t rows) {
  const Dialect dialect(random);
  const std::array<std::string, 4> words{"a, b", "say \"hi\"; twice", "two\nlines",
                                         "na\u00efve\ttab"};
  std::string file = random.below(2) == 0 ? "\ufeff" : "";
  if (random.below(3) == 0) file += "A title" + dialect.line_end;
  file += dialect.line({"n", "kind", "y"});
  std::string expected = "n|kind\n";
  for (std::size_t i = 0; i < rows; ++i) {
    const bool is_missing = i > 1 && random.below(8) == 0;
    std::string number = is_missing ? "" : to_text(i == 0 ? 0.5 : 1e3 * random.normal());
    const std::string& word = words[i < 2 ? i : random.below(words.size())];
    expected += concat(number, "|", word, "|", i % 3, "\n");
    if (dialect.decimal_comma) std::ranges::replace(number, '.', ',');
    file += dialect.line({is_missing ? std::array{"", "NA", "NULL"}[random.below(3)] : number, word,
                          to_text(i % 3)});
    if (random.below(10) == 0) {
      file += random.below(2) == 0 ? dialect.line_end : dialect.line({"", "", ""});
    }
  }
  return {file, expected};
}

TEST(Reading, ARandomTableInAnyDialectReadsBackEqual) {
  for_all(300, 30, [](Random& random, std::size_t size) {
    const auto [file, expected] = random_table(random, size + 1);
    EXPECT_EQ(contents(read_text(file)), expected) << file;
  });
}

/// A doubled quote in a last column sends the whole line through libcsv.
TEST(Reading, PlainLinesAreSplitAsLibcsvSplitsThem) {
  const std::array<std::string, 11> cells{
      "a",       "a b",    " a\t", "\"a\"",       "\" a \"",           " \"b\" ",
      "\"a,b\"", "5'10\"", "\"\"", "\u00a0\"c\"", "a-rather-long-cell"};
  for_all(200, 20, [&](Random& random, std::size_t size) {
    std::string plain = "p,q,y,note\nfirst,first,0,\nsecond,second,1,\n";
    std::string quoted = plain;
    const auto cell = [&] { return cells[random.below(cells.size())]; };
    for (std::size_t i = 0; i <= size; ++i) {
      const std::string line = concat(cell(), ",", cell(), ",", i % 2, ",");
      plain += line + "\n";
      quoted += line + "\"\"\"\"\n";
    }
    const lab::TableOptions options{.ignore = {"note"}, .categorical = {"p", "q"}};
    EXPECT_EQ(contents(read_text(plain, options)), contents(read_text(quoted, options))) << plain;
  });
}

TEST(Reading, QuotedLineBreaksSurviveTheEdgesOfBlocks) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Random random(seed);
    const auto [file, expected] = random_table(random, 100'000);
    ASSERT_GT(file.size(), 2U << 20U);
    EXPECT_TRUE(contents(read_text(file)) == expected);
  }
}

TEST(Reading, BrokenFilesGetTheirPlaceAndARemedy) {
  EXPECT_THAT(refusal("x,y\n1,1\n2\n3,2\n"), mentions("in.csv, line 3", "1 cell", "before 'y'"));
  EXPECT_THAT(refusal("x,y\n1,1\n2,5,1\n"), mentions("line 3", "3 cells", "quotes"));
  EXPECT_THAT(refusal("x,y\n1,1\n\"2,2\n3,1\n"), mentions("line 3", "not closed"));
  EXPECT_THAT(refusal("s,y\na,1\n\"b,2\nc,1\n\"d\",2\n"), mentions("line 3", "not closed"));
  EXPECT_THAT(refusal("x,y\n1,1\n\n2o,2\n"),
              mentions("line 4, column 'x': '2o' is not a number", "--categorical 'x'"));
  EXPECT_THAT(
      refusal("x,y\n1,1\n?,2\nNA,1\nnone,2\n?,1\n-,2\n"),
      mentions("line 3, column 'x': '?' is not a number (the column also has 'none', '-')"));
  EXPECT_THAT(refusal("x,y\n1,1\n-Inf,2\n"), mentions("line 3, column 'x': '-Inf' is infinite"));
  EXPECT_THAT(refusal("x,y\n1,1\n1e999,2\n"), mentions("'1e999'"));
  EXPECT_THAT(refusal("x,X ,y\n1,1,1\n2,2,2\n"), mentions("columns 1 and 2 are both named"));
  EXPECT_THAT(refusal("x,y\n1,1\n2,\xe9\n"), mentions("line 3", "not UTF-8", "--encoding"));
  EXPECT_THAT(refusal("PK\x03\x04 and so on"), mentions("zip archive"));
  EXPECT_THAT(refusal("\x7f"
                      "ELF\0\0"s),
              mentions("binary file"));
  EXPECT_THAT(refusal(""), mentions("is empty"));
  EXPECT_THAT(refusal("x,y\n,\n"), mentions("no rows"));
  EXPECT_THAT(refusal("x,level\n1,1\n", {.target = "levle"}),
              mentions("unknown column 'levle'; did you mean 'level'?"));
  EXPECT_THAT(refusal("x,y\n1,1\n", {.read = {.encoding = "klingon"}}),
              mentions("unknown encoding"));
}

TEST(Reading, AMarkThatMayGroupThousandsIsNeverGuessed) {
  const std::string grouped = "x,y\n\"1,234\",1\n950,2\n";
  EXPECT_THAT(refusal(grouped), mentions("line 2, column 'x': '1,234'", "--decimal"));
  EXPECT_EQ(contents(read_text(grouped, {.read = {.decimal = lab::DecimalMark::point}})),
            "x\n1234|1\n950|2\n");
  EXPECT_EQ(contents(read_text(grouped, {.read = {.decimal = lab::DecimalMark::comma}})),
            "x\n1.234|1\n950|2\n");
  EXPECT_THAT(refusal("x;z;y\n1.5;0,5;1\n2;1;2\n"), mentions("'1.5' has another mark than '0,5'"));
}

TEST(Reading, WhatOnlyLooksHarmlessIsRefused) {
  EXPECT_THAT(refusal("x,y\n1,5,3\n"), mentions("line 2", "3 cells"));
  std::string sparse = "x,y\n1.5,0\n";
  std::string prices = "x,y\n";
  for (int i = 0; i < 40; ++i) {
    sparse += concat("?,", i % 2, "\n");
    prices += concat(i % 3, ",", i * i, "\n");
  }
  EXPECT_THAT(refusal(sparse), mentions("'?' is not a number"));
  EXPECT_THAT(refusal(prices), mentions("looks continuous"));
  EXPECT_THAT(refusal("t,x,y\n12.2020,1,1\n01.2021,2,2\n", {.time = "t"}),
              mentions("write 2020-02"));
  EXPECT_THAT(refusal("t,x,y\n3 May 83,1,1\n3 May 58,2,2\n", {.time = "t"}),
              mentions("line 3", "either century"));
}

TEST(Reading, SizesPastTheLimitsAreRefused) {
  const std::string third(6'000'000, 'a');
  EXPECT_THAT(refusal("x,y\n" + std::string(1'000'001, 'a') + ",1\n"),
              mentions("line 2", "at most 1000000 bytes"));
  EXPECT_THAT(refusal(third + third + third), mentions("at most 16000000 bytes"));
  std::string wide = "y";
  std::string levels = "x,y\n";
  for (int i = 0; i < 10'005; ++i) {
    wide += concat(",c", i);
    levels += concat("1,", i % 1'001, "\n");
  }
  EXPECT_THAT(refusal(wide + "\n"), mentions("at most 10000 columns"));
  EXPECT_THAT(refusal(levels), mentions("more than 1000"));
}

TEST(Reading, StrayQuotesNeverSwallowRows) {
  EXPECT_THAT(refusal("s,x,y\na,1,1\n\"great,2,2\nb,NA,1\nfine\",3,2\n"),
              mentions("line 3", "to line 5", "stray quotes"));
  EXPECT_THAT(refusal("x,s,y\n1,a,1\n2,\",2\n3,\",1\n"), mentions("line 3", "stray quotes"));
  EXPECT_EQ(contents(read_text("y,s\n1,\"Acme\n12, High St\"\n2,e\n")),
            "s\nAcme\n12, High St|1\ne|2\n");
}

TEST(Reading, ARepeatedHeaderIsSkippedOnlyIfItCannotBeARow) {
  EXPECT_EQ(contents(read_text("x,y,\n1,1,\n\ufeffx,y,\n2,2,\n")), "x\n1|1\n2|2\n");
  EXPECT_EQ(read_text("0,1\n1,2\n0,1\n", {.target = "1"}).rows(), 2);
  EXPECT_EQ(read_text("a,y\nb,n\na,y\n", {.levels = {"n", "y"}}).rows(), 2);
}

TEST(Reading, TheMarkersOfMissingValuesCanBeChosen) {
  const std::string text = "c,x,y\nNA,1,1\nUS,-9.0,2\nDE,?,1\n,2,2\n";
  EXPECT_THAT(refusal(text), mentions("line 4", "'?'", "--missing"));
  EXPECT_EQ(contents(read_text(text, {.read = {.missing = {{"?", "-9"}}}})),
            "c|x\nNA|1|1\nUS||2\nDE||1\n|2|2\n");
  EXPECT_EQ(read_text("x;y\n1;1\n2;9.999,0\n3;2\n",
                      {.levels = {"1", "2"},
                       .read = {.decimal = lab::DecimalMark::comma, .missing = {{"9.999"}}}})
                .rows(),
            2);
  const Host host;
  EXPECT_EQ(contents(read_text("c,x,y\nNA,1,1\nUS,#N/A,2\nDE,2,1\n", {}, host.context())),
            "c|x\n|1|1\nUS||2\nDE|2|1\n");
  EXPECT_EQ(contents(read_text("c,y\nNA,1\nUS,2\n,1\n", {}, host.context())),
            "c\nNA|1\nUS|2\n|1\n");
  EXPECT_THAT(host.said(), mentions("in 'c', NA is a category"));
  EXPECT_EQ(contents(read_text("c,y\nNA,1\nSpain,2\n,1\n")), "c\n|1\nSpain|2\n|1\n");
}

TEST(Reading, SignsAreReadAsWritten) {
  EXPECT_EQ(contents(read_text("x,y\n0.5,1\n-0.0,2\n-.25,1\n-2e-1,2\n")),
            "x\n0.5|1\n0|2\n-0.25|1\n-0.2|2\n");
  for (const char* cell : {"-", "--1", "--0", "-+1"}) {
    EXPECT_THAT(refusal(concat("x,y\n0.5,1\n", cell, ",2\n")), mentions("is not a number")) << cell;
  }
}

TEST(Reading, ALongFileKeepsItsRowsInOrderThoughItsStartMisleads) {
  constexpr std::size_t rows = 40'000;
  std::string text = "x,skip,y\n";
  for (std::size_t i = 0; i < rows; ++i) {
    text += concat(i, ",", std::string(i < 1'000 ? 9'000 : 300, 'a'), ",", i % 2, "\n");
  }
  std::vector<double> expected(rows);
  std::iota(expected.begin(), expected.end(), 0.0);
  EXPECT_TRUE(std::ranges::equal(read_text(text, {.ignore = {"skip"}}).features.columns[0].values(),
                                 expected));
}

}  // namespace
}  // namespace ordkit::test

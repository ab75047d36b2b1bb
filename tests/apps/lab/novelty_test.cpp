// Warnings of rows that are unlike the training rows.
#include "support/reading.hpp"
#include "support/reports.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> warnings_on(const lab::Model& model, const std::filesystem::path& data) {
  const Host host;
  predict_text(model, data, {}, host.context());
  std::vector<std::string> warnings;
  for (const auto& [severity, text] : host.job.messages()) {
    if (severity == Severity::warning) warnings.push_back(text);
  }
  return warnings;
}

lab::Model baseline_of(const std::filesystem::path& path, const lab::TableOptions& options) {
  return fit_and_reload(lab::read_table(path, options, context()), "baseline");
}

class Novelty : public testing::Test {
protected:
  /// After 199 ordinary rows, if `is_alone` is false.
  [[nodiscard]] std::vector<std::string> warnings_for(const std::string& rows,
                                                      bool is_alone = false) const {
    std::string csv = "name,a,b,c\n";
    for (int i = 0; i < 199 && !is_alone; ++i) {
      csv += concat("n,", 35 + i % 30, ",0.", i % 9, ",red\n");
    }
    return warnings_on(model_, Scratch().write("new.csv", csv + rows));
  }

  [[nodiscard]] std::vector<std::string> warnings_for_fault(const std::string& name) const {
    return warnings_on(model_, source_path("fixtures/faults/scores/" + name + ".csv"));
  }

private:
  lab::Model model_ =
      baseline_of(source_path("fixtures/faults/columns/letter-case-clean.csv"), {.target = "y"});
};

TEST_F(Novelty, AWholeColumnIsNamedOnceWithItsShare) {
  EXPECT_THAT(warnings_for_fault("new-in-other-units"),
              ElementsAre(mentions("'a'", "200 of 200 rows (100%)", "other units")));
  EXPECT_THAT(warnings_for_fault("new-with-empty-column"),
              ElementsAre(mentions("'a' is missing in 200 of 200 rows")));
  std::string pounds;
  std::string unseen;
  for (int i = 0; i < 20; ++i) {
    pounds += concat("n,", 2.2 * (40 + i), ",0,red\n");
    unseen += "n,50,0,rouge\n";
  }
  EXPECT_THAT(warnings_for(pounds, true), ElementsAre(mentions("'a' is larger", "other units")));
  EXPECT_THAT(warnings_for(unseen, true), ElementsAre(mentions("column 'c'", "20 of 20 rows")));
}

TEST(NoveltyOfScale, AColumnAboutZeroIsWatchedToo) {
  std::string shrunk;
  for (int i = 0; i < 20; ++i) shrunk += concat(i / 1e4, "\n");
  std::string csv = "x,y\n";
  for (int i = 0; i < 100; ++i) csv += concat(i % 51 - 30, ",", i % 3, "\n");
  const Scratch folder;
  EXPECT_THAT(warnings_on(baseline_of(folder.write("old.csv", csv), {.target = "y"}),
                          folder.write("new.csv", "x\n" + shrunk)),
              ElementsAre(mentions("'x' is smaller")));
}

TEST(NoveltyOfScale, AFarValueIsFoundWhereSinglePrecisionWouldHideIt) {
  for (const auto& [origin, unit] : {std::pair(1e15, 1.0), {0.0, 1e60}, {0.0, 1e-60}}) {
    std::string csv = "x,y\n";
    for (int i = 1; i <= 100; ++i) csv += concat(origin + unit * (i % 50 + 1), ",", i % 3, "\n");
    const Scratch folder;
    const lab::Model model = baseline_of(folder.write("old.csv", csv), {.target = "y"});
    const auto warnings_for = [&](double x) {
      return warnings_on(model, folder.write("new.csv", concat("x\n", x, "\n")));
    };
    EXPECT_THAT(warnings_for(origin + unit * 60), ElementsAre()) << unit;
    EXPECT_THAT(warnings_for(origin + unit * 5'000), ElementsAre(mentions("far outside"))) << unit;
  }
}

TEST_F(Novelty, OneOddRowIsNamedToo) {
  EXPECT_THAT(warnings_for("n,50,0,red\n"), ElementsAre());
  EXPECT_THAT(warnings_for("n,50,-999,red\n"),
              ElementsAre(mentions("line 201, column 'b': '-999'", "1 of 200 rows (0.5%)")));
  EXPECT_THAT(warnings_for("n,-9,0,red\n"), ElementsAre(mentions("column 'a': '-9'")));
  EXPECT_THAT(warnings_for("Total,9850,1,\n"), ElementsAre(mentions("column 'a'", "a total")));
  EXPECT_THAT(warnings_for("n,,,\n"), ElementsAre(mentions("line 201: every feature is missing")));
  EXPECT_THAT(warnings_for("n,0.05,0,red\n", true),
              ElementsAre(mentions("column 'a'", "1 of 1 row")));
  EXPECT_THAT(warnings_for("n,,,\n", true), ElementsAre(mentions("every feature is missing")));
}

TEST(NoveltyOfTime, ALaterYearOrDateIsOrdinary) {
  std::string old_rows = "year,day,y\n";
  std::string new_rows = "year,day\n";
  for (int i = 0; i < 100; ++i) {
    old_rows += concat(2015 + i % 9, ",2024-01-", 10 + i % 20, ",", i % 3, "\n");
    new_rows += concat("2025,2025-06-", 10 + i % 20, "\n");
  }
  const Scratch folder;
  EXPECT_THAT(warnings_on(baseline_of(folder.write("old.csv", old_rows), {.target = "y"}),
                          folder.write("new.csv", new_rows)),
              ElementsAre());
}

TEST(NoveltyOnPublicData, OrdinaryNewRowsDrawNoWarning) {
  const auto data = public_data();
  if (!data) GTEST_SKIP() << "no public data";
  const auto expect_silence = [](const auto& train, const auto& test,
                                 const lab::TableOptions& options) {
    // Eucalyptus has two mistyped cells: a 22 among 1 to 3, and 42085 cm for a trunk.
    const auto is_typo = testing::AnyOf(mentions("'x17': '22'"), mentions("'x84': '42085'"));
    EXPECT_THAT(warnings_on(baseline_of(train, options), test), testing::Each(is_typo)) << train;
  };
  expect_silence(*data / "bestiary/train.csv", *data / "bestiary/test.csv",
                 {.target = "level", .time = "published", .ignore = {"book"}});
  int tables = 0;
  for (const std::filesystem::path& path : std::filesystem::recursive_directory_iterator(*data)) {
    if (path.filename() == "options.json") {
      const std::filesystem::path folder = path.parent_path();
      expect_silence(folder / "train.csv", folder / "test.csv", options_in(folder));
      ++tables;
    }
    const std::vector<std::string> lines =
        split(path.extension() == ".csv" ? read(path) : "", '\n');
    if (lines.empty() || std::ranges::count(split(lines[0], ','), "y") == 0 ||
        path.parent_path().parent_path() != *data) {
      continue;
    }
    for (std::size_t fold = 0; fold < 4; ++fold) {
      std::array sides{lines[0], lines[0]};
      for (std::size_t i = 1; i < lines.size(); ++i) {
        sides[i % 4 == fold ? 1 : 0] += '\n' + lines[i];
      }
      const Scratch folder;
      expect_silence(folder.write(path.filename(), sides[0]), folder.write("new.csv", sides[1]),
                     {.target = "y"});
    }
    ++tables;
  }
  EXPECT_EQ(tables, 6 + 8 + 21);
}

}  // namespace
}  // namespace ordkit::test

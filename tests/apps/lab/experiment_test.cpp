#include "ordkit/lab/experiment.hpp"

#include <csignal>
#include <fstream>
#include <thread>

#include "support/files.hpp"
#include "support/host.hpp"
#include "support/reports.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

namespace fs = std::filesystem;

class Experiment : public testing::Test {
protected:
  Experiment() {
    folder.write("rows.csv", sample_csv());
    fs::create_directory(folder / "plugins");
    fs::copy(built_path("fixtures/plugins/plain-c.so"), folder / "plugins");
  }

  [[nodiscard]] std::string describe(const std::string& rest) const {
    return folder.write(
        "study.json",
        R"({"data": {"path": "rows.csv", "target": "y", "time": "day"}, )" + rest + "}");
  }

  [[nodiscard]] lab::ExperimentOutcome run(const std::string& rest,
                                           const std::string& output = {}) const {
    return lab::run_experiment(describe(rest), {.output = output},
                               Runtime({.folders = plugin_folders({folder / "plugins"})}), {});
  }

  /// Without the times, which differ from run to run.
  static Json results(const fs::path& output) {
    Json json = parse_json(read(output / "results.json"));
    for (Json& comparison : json["comparisons"]) {
      for (Json& model : comparison["models"]) model["fit_seconds"] = model["predict_seconds"] = 0;
    }
    return json;
  }

  Scratch folder;  // NOLINT(*-non-private-member-variables-in-classes)
};

TEST_F(Experiment, ListsMultiplyAndTheFolderHoldsAllThatARepeatNeeds) {
  const auto outcome = run(
      R"("splits": ["chronological", "expanding"], "metrics": ["qwk", "mae"], "seed": 4, "models": [
      {"regressors": ["ridge", {"name": "knn", "grid": {"k": [1, 5]}}], "mappers": ["round", "exact"]}])");
  EXPECT_EQ(outcome.folder, folder / "study-results");
  EXPECT_EQ(outcome.fitted, 7 * (1 + 5));
  const auto table = cells_of(read(outcome.folder / "results.csv"));
  EXPECT_EQ(table.size(), 1 + 2 * 7);
  EXPECT_THAT(table[0], testing::IsSupersetOf({"model", "qwk", "mae"}));
  const Json manifest = parse_json(read(outcome.folder / "manifest.json"));
  EXPECT_EQ(manifest["seed"], 4);
  EXPECT_THAT(manifest["models"]["knn(k=5)+exact"].dump(),
              mentions("scale=zscore", "objective=cost"));
  EXPECT_TRUE(manifest["file_checksums"].contains("rows.csv"));

  const auto source = cells_of(read(folder / "rows.csv"));
  const auto rows = cells_of(read(outcome.folder / "predictions/rows-expanding/knn-k-5-exact.csv"));
  double error = 0;
  for (const auto& row : std::span(rows).subspan(1)) {
    EXPECT_EQ(source[std::stoul(row[0]) - 1].back(), row[2]);
    error += std::abs(std::stod(row[2]) - std::stod(row[3])) / static_cast<double>(rows.size() - 1);
  }
  EXPECT_NEAR(find(results(outcome.folder)["comparisons"][1]["models"], "spec",
                   "knn(k=5)+exact")["metrics"]["mae"],
              error, 1e-12);
}

TEST_F(Experiment, OnlyWhatChangedIsFittedAgain) {
  const std::string two =
      R"("splits": "chronological", "models": ["ridge+round", "plain-c+round"])";
  EXPECT_EQ(run(two).fitted, 3);
  EXPECT_EQ(run(two).fitted, 0);
  EXPECT_EQ(
      run(R"("splits": "chronological", "metrics": "qwk", "models": ["knn+round", "ridge+round"])")
          .fitted,
      1);
  std::ofstream(folder / "plugins/plain-c.so", std::ios::app) << "rebuilt";
  EXPECT_EQ(run(two).fitted, 1);
  EXPECT_EQ(run(two + R"(, "seed": 1)").fitted, 3);
  folder.write("rows.csv", sample_csv().replace(sample_csv().find("north"), 5, "west"));
  EXPECT_EQ(run(two).fitted, 3);
  for (const fs::path& fit : fs::directory_iterator(folder / "study-results/fits")) {
    fs::resize_file(fit, 40);
  }
  EXPECT_EQ(run(two).fitted, 3);
}

TEST_F(Experiment, ARunRemovesStalePredictionsButNothingOfTheUsers) {
  const fs::path files =
      run(R"("splits": "kfold", "models": ["ridge+round", "knn+round"])").folder /
      "predictions/rows-kfold";
  fs::copy(files / "knn-round.csv", files / "kept-for-the-paper.csv");
  std::ofstream(files / "ridge-round.csv", std::ios::app) << "my own note";
  static_cast<void>(run(R"("splits": "kfold", "models": "ordered-logit")"));
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(files)) names.push_back(file.stem());
  EXPECT_THAT(names, testing::UnorderedElementsAre("baseline", "ordered-logit", "ridge-round",
                                                   "kept-for-the-paper"));
}

TEST_F(Experiment, AKilledRunResumesToTheSameResults) {
  const std::string models =
      R"j("models": ["tuned(knn+round,trials=2)", "forest(trees=20)+exact", "corn(epochs=1500)"])j";
  const fs::path fits = folder / "study-results/fits";
  Process first(command({"run", describe(models)}));
  while (!fs::exists(fits) || std::distance(fs::directory_iterator(fits), {}) < 8) {
    std::this_thread::yield();
  }
  first.send(SIGKILL);
  ASSERT_EQ(first.wait().status, 128 + SIGKILL);

  const auto resumed = run(models);
  EXPECT_GT(resumed.reused, 0);
  EXPECT_GT(resumed.fitted, 0);
  EXPECT_EQ(results(resumed.folder), results(run(models, folder / "unbroken").folder));
}

TEST_F(Experiment, ARepeatIsTheRunOfItsSeedAndMoreRepeatsReuseIt) {
  const std::string study = R"("splits": "holdout", "models": "forest(trees=5)+round", )";
  EXPECT_EQ(run(study + R"("seed": 7)").fitted, 2);
  EXPECT_EQ(run(study + R"("seed": 7, "repeats": 2)").fitted, 2);
  const auto outcome = run(study + R"("seed": 7, "repeats": 3)");
  EXPECT_EQ(outcome.fitted, 2);
  EXPECT_EQ(cells_of(read(outcome.folder / "results.csv")).back().back(), "9");
  const fs::path files = outcome.folder / "predictions/rows-holdout";
  const std::string last = read(files / "seed-9/forest-trees-5-round.csv");
  EXPECT_NE(last, read(files / "seed-8/forest-trees-5-round.csv"));
  static_cast<void>(run(study + R"("seed": 9)"));
  EXPECT_EQ(last, read(files / "forest-trees-5-round.csv"));
  EXPECT_FALSE(fs::exists(files / "seed-9"));
}

TEST_F(Experiment, ADataSetCountsOnceAndAModelThatFailsIsNotRanked) {
  fs::create_directory(folder / "other");
  folder.write("other/rows.csv", sample_csv());
  fs::copy(built_path("fixtures/plugins/faulty.so"), folder / "plugins");
  const auto run_on = [&](const std::string& paths) {
    const std::string file = folder.write(
        "many.json",
        concat(
            R"({"data": {"target": "y", "path": )", paths,
            R"j(}, "labels": {"knn(1)+round": "KNN"}, "splits": ["holdout", "kfold(2)"], "models": ["ridge+round", "faulty(throws)", "knn(1)+round"]})j"));
    return lab::run_experiment(file, {}, Runtime({.folders = plugin_folders({folder / "plugins"})}),
                               {});
  };
  const Json summary = parse_json(run_on(R"(["rows.csv", "other/rows.csv"])").summary);
  EXPECT_EQ(summary["data_sets"], 2);
  EXPECT_EQ(summary["rows"].size(), 4);
  EXPECT_EQ(summary["rows"][3]["data_set"], "rows (2)");
  EXPECT_EQ(summary["mean_ranks"].size(), 2);
  EXPECT_TRUE(summary["mean_ranks"].contains("KNN"));
  EXPECT_THAT(summary["verdict"].get<std::string>(), mentions("too few data sets"));
  EXPECT_THAT(error_of([&] { run_on(R"(["rows.csv", "other/../rows.csv"])"); }),
              mentions("$.data.path[1]", "listed already"));
}

TEST_F(Experiment, ErrorsGiveTheirPathBeforeAnyWork) {
  const auto error = [&](const std::string& rest) {
    return error_of([&] { static_cast<void>(run(rest)); });
  };
  EXPECT_THAT(
      error(R"("models": ["baseline", {"regressors": "knn", "mappers": ["round", "exakt"]}])"),
      mentions("$.models[1].mappers[1]", "'exact'"));
  EXPECT_THAT(error(R"("modles": [])"), mentions("$.modles", "'models'"));
  EXPECT_THAT(error(R"("metrics": ["mae", "kappa"])"), mentions("$.metrics[1]"));
  EXPECT_THAT(error(R"("repeats": 0)"), mentions("$.repeats", "from 1"));
  EXPECT_THAT(error(R"j("splits": ["kfold", "kfold(folds=5)"])j"),
              mentions("$.splits", "twice", "repeats"));
  EXPECT_THAT(error(R"("seed": "one")"), mentions("$.seed"));
  EXPECT_THAT(error(R"("splits": ["kfold", "by-group"])"), mentions("$.data", "with \"group\""));
  EXPECT_THAT(error(R"("seed": 1, "seed": 2)"), mentions("twice"));
  EXPECT_THAT(error(R"("seed": 1,)"), mentions("study.json", "line 1"));
  EXPECT_THAT(error(R"("output": ".")"), mentions("files that no run made"));
  EXPECT_FALSE(fs::exists(folder / "study-results"));
}

}  // namespace
}  // namespace ordkit::test

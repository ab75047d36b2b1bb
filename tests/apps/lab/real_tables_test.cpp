// Every model on tables with categories, missing values, dates and outliers.
#include "support/comparing.hpp"
#include "support/property.hpp"
#include "support/reading.hpp"
#include "support/reports.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

lab::Table fault(const std::string& name) {
  return lab::read_table(source_path("fixtures/faults/columns") / (name + ".csv"), {.target = "y"},
                         context());
}

double error_on(const std::string& name, const std::string& spec) {
  return comparison_of(fault(name), {spec})["models"][0]["metrics"]["mae"];
}

TEST(Faults, EveryModelLearnsFromAnEmptyCell) {
  std::vector<std::string> specs = every_model();
  // With even cuts, least squares itself scores 0.143, as the levels are steps in income.
  for (const char* spec : {"baseline", "ridge+round", "ridge+single"}) std::erase(specs, spec);
  specs.insert(specs.end(), {"knn+round", "forest(trees=30,splits=best)+round"});
  // The examples' networks stop too early to learn much.
  for (std::string& spec : specs) {
    if (spec.find("epochs") != std::string::npos) spec.resize(spec.find('('));
  }
  for (const std::string& spec : specs) EXPECT_LT(error_on("gaps", spec), 0.1) << spec;
}

TEST(Faults, NorthAmericaIsLearned) { EXPECT_LT(error_on("na-region", "ordered-logit"), 0.25); }

TEST(Faults, ADateIsAFeature) {
  EXPECT_NEAR(error_on("date-feature", "ordered-logit"), 0.14, 0.02);
}

TEST(Faults, PostcodesAreCategories) {
  for (const char* spec : {"ordered-logit", "ridge+exact", "knn+round", "ordinal-boost"}) {
    EXPECT_LT(error_on("postcodes", spec), 0.4) << spec;
  }
}

TEST(Faults, LetterCaseChangesNoPrediction) {
  const lab::Table mixed = fault("letter-case");
  const lab::Table clean = fault("letter-case-clean");
  for (const std::string& spec : every_model()) {
    EXPECT_EQ(lab::Model::fit(mixed, spec, {}, context()).predict(clean.features, context()),
              lab::Model::fit(clean, spec, {}, context()).predict(mixed.features, context()))
        << spec;
  }
}

TEST(Faults, AnOutlierErasesNoColumnAndTheUnpenalisedFitNamesIt) {
  for (const char* spec : {"knn+round", "ridge+exact", "ordered-logit(l2=1)", "corn"}) {
    EXPECT_NEAR(error_on("outlier", spec), error_on("letter-case-clean", spec), 0.05) << spec;
  }
  const Host host;
  const Json report =
      parse_json(lab::Model::fit(fault("outlier"), "ordered-logit", {}, host.context())
                     .component()
                     .report()
                     .json());
  EXPECT_THAT(host.said(), mentions("a has the value 99999"));
  // R: logLik(ordinal::clm(factor(y) ~ a + b + c, data = read.csv("outlier.csv")))
  EXPECT_NEAR(find(report["scalars"], "name", "log-likelihood")["value"], -517.684046, 1e-4);
}

/// Columns x, few, many and y. `name` spells a category.
std::string mixed_csv(std::uint64_t seed, const std::function<std::string(std::size_t)>& name,
                      bool is_reversed = false) {
  Random random(seed);
  std::string csv;
  const auto add = [&](std::vector<std::string> cells) {
    if (is_reversed) std::ranges::reverse(cells);
    csv += join(cells, ",") + "\n";
  };
  add({"x", "few", "many", "y"});
  for (int i = 0; i < 400; ++i) {
    const double x = random.normal();
    const std::size_t few = random.below(4);
    const std::size_t many = random.below(3) == 0 ? 0 : random.below(30);
    const double latent = x + static_cast<double>(few % 2 + many % 3) + 1.5 * random.normal();
    add({random.below(10) == 0 ? "" : to_text(x), few == 3 ? "" : name(few), name(many),
         to_text(std::clamp(std::round(latent), 0.0, 3.0))});
  }
  return csv;
}

TEST(RealTables, RenamingCategoriesOrReorderingColumnsChangesNoPrediction) {
  const std::vector<std::string> specs = every_model();
  for_all(2, 1, [&](Random& random, std::size_t /*size*/) {
    const std::uint64_t seed = random.next();
    const std::vector<std::size_t> shuffled = random.permutation(30);
    const auto plain = [](std::size_t code) { return concat("cat", code); };
    const auto renamed = [&](std::size_t code) { return concat("kind ", shuffled[code]); };
    const auto predictions = [&](std::string spec, const auto& name, bool is_reversed) {
      // Unpenalised, the choice of a reference moves the last digits.
      if (const auto at = spec.find("ordered-logit"); at != std::string::npos) {
        spec.insert(at + 13, "(l2=1)");
      }
      const auto model = lab::Model::fit(read_text(mixed_csv(seed, name)), spec, {}, context());
      return predict_text(model, Scratch().write("new.csv", mixed_csv(seed + 1, name, is_reversed)),
                          {.probabilities = model.has_probabilities() && spec != "mixed-logit"},
                          context());
    };
    for (const std::string& spec : specs) {
      EXPECT_TRUE(predictions(spec, plain, false) == predictions(spec, renamed, true)) << spec;
    }
  });
}

TEST(RealTables, TooManyCoefficientsAreRefusedAndADefaultComparisonPenalisesThem) {
  std::string csv = "zip,y\n";
  for (int i = 0; i < 6'000; ++i) csv += concat("z", i % 1'500, ",", i % 3, "\n");
  const auto table = std::make_shared<const lab::Table>(read_text(csv));
  EXPECT_THAT(error_of([&] { lab::Model::fit(*table, "ordered-logit", {}, context()); }),
              mentions("zip has 1500 categories", "l2=1"));
  const Host host;
  EXPECT_THAT(
      lab::models_to_compare({}, lab::Design::split(table, "", 0, context()), host.job.registry()),
      testing::Contains("ordered-logit(l2=1)"));
  EXPECT_LT(comparison_of(*table, {"ordered-logit(l2=1)"})["models"][0]["metrics"]["mae"], 0.1);
}

TEST(RealTables, EachPublicOneIsReadAndBeatsTheBaseline) {
  const auto data = public_data();
  if (!data) GTEST_SKIP() << "no public data";
  for (const char* name : {"ames", "corporate", "diamonds", "lectures", "loans", "nhanes"}) {
    const auto folder = *data / "tables" / name;
    const lab::TableOptions options = options_in(folder);
    const auto design =
        lab::Design::held_out(lab::read_table(folder / "train.csv", options, context()),
                              folder / "test.csv", options, context());
    const Json models = comparison_of(design, {.models = {"ridge+round"}})["models"];
    EXPECT_TRUE(models[1]["behind"]["beyond_noise"]) << name;
    EXPECT_EQ(models[0]["rank"], 1) << name;
  }
}

}  // namespace
}  // namespace ordkit::test

// Models that users have saved. The files decide what is tested, so a plugin that is gone fails.
#include "ordkit/lab/model.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

void expect_recorded_predictions(const lab::Model& model, std::filesystem::path file) {
  const auto found =
      cells_of(predict_text(model, file.parent_path() / "new.csv",
                            {.probabilities = model.has_probabilities()}, context()));
  const auto expected = cells_of(read(file.replace_extension("csv")));
  ASSERT_EQ(found.size(), expected.size());
  ASSERT_EQ(found[0], expected[0]);
  for (std::size_t i = 1; i < found.size(); ++i) {
    EXPECT_EQ(found[i][0], expected[i][0]) << "row " << i;
    for (std::size_t j = 1; j < found[i].size(); ++j) {
      EXPECT_NEAR(std::stod(found[i][j]), std::stod(expected[i][j]), 1e-5) << "row " << i;
    }
  }
}

TEST(Released, EverySavedModelPredictsAsItDidAlsoOnceSavedAgain) {
  for (const auto& [folder, count] :
       {std::pair("fixtures/saved-models", 23), std::pair("fixtures/released/0.2.0", 14)}) {
    int models = 0;
    for (const auto& file : std::filesystem::directory_iterator(source_path(folder))) {
      if (file.path().extension() != ".ordkit") continue;
      SCOPED_TRACE(file.path());
      ++models;
      const lab::Model model = lab::Model::load(file, context());
      const lab::Model again = lab::Model::from_bytes(model.to_bytes(), context());
      expect_recorded_predictions(model, file);
      expect_recorded_predictions(again, file);
      EXPECT_EQ(again.component().report().json(), model.component().report().json());
    }
    EXPECT_GE(models, count) << folder;
  }
}

TEST(Released, EveryComponentHasASavedModel) {
  for (const Descriptor& about : shipped_plugins()) {
    if (about.kind == Kind::splitter) continue;
    const auto file = source_path("fixtures/saved-models") / (about.name + ".ordkit");
    EXPECT_THAT(lab::Model::load(file, context()).component().report().json(),
                mentions("\"name\":\"" + about.name + "\""));
  }
}

}  // namespace
}  // namespace ordkit::test

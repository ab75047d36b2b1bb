// Against R's ordinal::clm, on the tables in fixtures/cases.
#include "ordkit/lab/model.hpp"
#include "ordkit/lab/predict.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/reports.hpp"
#include "support/rows.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

void expect_close(double found, double expected) {
  EXPECT_NEAR(found, expected, 1e-6 * std::abs(expected));
}

struct Case {
  explicit Case(const std::string& name)
      : folder(source_path("fixtures/cases") / name),
        expected(parse_json(read(folder / "expected.json"))) {
    const Json& given = expected["options"];
    if (!given.empty() && given[0] == "--weight") options.weight = given[1];
    if (!given.empty() && given[0] == "--levels") options.levels = split(given[1], ',');
  }

  [[nodiscard]] lab::Model fit(const std::string& spec) const {
    return lab::Model::fit(lab::read_table(folder / "train.csv", options, host.context()), spec, {},
                           host.context());
  }

  /// Without the header.
  [[nodiscard]] std::vector<std::vector<std::string>> predict(const lab::Model& model) const {
    auto rows = cells_of(predict_text(
        model, folder / "new.csv", {.probabilities = model.has_probabilities()}, host.context()));
    rows.erase(rows.begin());
    return rows;
  }

  std::filesystem::path folder;
  Json expected;
  lab::TableOptions options{.target = "y"};
  Host host;
};

TEST(OrderedLogit, RareCategoriesGetWhatTheirIndicatorsGetAsNumbers) {
  constexpr std::size_t categories = 60;
  Rows coded = synthetic(3'000, 3, 4, 1, 1);
  coded.declare_category(1, categories);
  Rows spread(Matrix(3'000, categories), coded.ranks, 4);
  for (std::size_t i = 0; i < 3'000; ++i) {
    coded.features(i, 1) = static_cast<double>(i % categories);
    spread.features(i, i % categories) = 1;
    spread.features(i, 0) = coded.features(i, 0);
    coded.features(i, 2) = 0;
  }
  const auto coefficients = [](const Rows& rows) {
    return table_rows(
        report_of(*fit_component<OrdinalModel>("ordered-logit", rows.data(), context())),
        "coefficients");
  };
  const Json sparse = coefficients(coded);
  const Json dense = coefficients(spread);
  ASSERT_EQ(dense.size(), categories);
  for (std::size_t j = 0; j < categories; ++j) {
    expect_close(sparse.at(j)[1], dense[j][1]);
    expect_close(sparse.at(j)[2], dense[j][2]);
  }
}

class EachCase : public testing::TestWithParam<std::string> {};

TEST_P(EachCase, OrderedLogitMatchesClm) {
  const Case test(GetParam());
  const Json& expected = test.expected;
  const lab::Model model = test.fit("ordered-logit");
  const auto rows = test.predict(model);
  if (expected.contains("new_labels")) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      EXPECT_EQ(rows[i][0], expected["new_labels"][i].dump());
    }
    return;
  }

  const Json report = report_of(model.component());
  expect_close(scalar(report, "log-likelihood"), expected["log_likelihood"]);
  EXPECT_EQ(scalar(report, "observations"), expected["n"]);
  ASSERT_EQ(table_rows(report, "coefficients").size(), expected["coefficients"].size());
  for (const Json& row : table_rows(report, "coefficients")) {
    expect_close(row[1], expected["coefficients"].at(row[0].get<std::string>()));
    expect_close(row[2], expected["coefficient_se"].at(row[0].get<std::string>()));
  }
  const Json cuts = table_rows(report, "cuts");
  ASSERT_EQ(cuts.size(), expected["cut_points"].size());
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    expect_close(cuts[k][1], expected["cut_points"][k]);
    expect_close(cuts[k][2], expected["cut_point_se"][k]);
  }
  ASSERT_EQ(rows.size(), expected["new_probabilities"].size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Json p = expected["new_probabilities"][i];
    if (GetParam() == "missing-level") p.insert(p.begin() + 2, 0.0);
    for (std::size_t k = 0; k < p.size(); ++k) {
      EXPECT_NEAR(std::stod(rows[i].at(k + 1)), p[k], 1e-6);
    }
  }
}

TEST_P(EachCase, EveryModelCopes) {
  const Case test(GetParam());
  const std::size_t rows = cells_of(read(test.folder / "new.csv")).size() - 1;
  // The host refuses any probability or rank that is not valid.
  for (const std::string& spec : every_model()) {
    EXPECT_EQ(test.predict(test.fit(spec)).size(), rows) << spec;
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, EachCase,
                         testing::Values("collinear-columns", "constant-column",
                                         "crossing-probabilities", "frequency-weights",
                                         "missing-level", "missing-target", "separation",
                                         "text-labels", "unseen-category"));

TEST(Cases, EachKindOfTroubleIsNamed) {
  const auto said = [](const std::string& name) {
    const Case test(name);
    static_cast<void>(test.predict(test.fit("ordered-logit")));
    return test.host.said();
  };
  EXPECT_THAT(said("collinear-columns"), mentions("x3 is a linear combination of x1 and x2"));
  EXPECT_THAT(said("constant-column"), mentions("'const' is constant"));
  EXPECT_THAT(said("missing-level"), mentions("level '3' has no training rows"));
  EXPECT_THAT(said("missing-target"), mentions("left out 5 rows with no 'y'"));
  EXPECT_THAT(said("separation"),
              mentions("x1 separates the levels", "no finite maximum-likelihood", "l2=0.1"));
  EXPECT_THAT(said("unseen-category"), mentions("line 3, column 'site': 'south'"));
  Case words("text-labels");
  words.options.levels.clear();
  EXPECT_THAT(error_of([&] { static_cast<void>(words.fit("baseline")); }),
              mentions("'excellent', 'fair', 'good', 'poor'", "--levels"));
}

TEST(OrderedLogit, ColumnScalesThatDifferBy1e14ChangeNothing) {
  const Rows plain = synthetic(300, 2, 5, 1, 0.5);
  Rows scaled = plain;
  for (std::size_t i = 0; i < 300; ++i) {
    scaled.features(i, 0) = 1e9 + 1e7 * scaled.features(i, 0);
    scaled.features(i, 1) *= 1e-7;
  }
  for (const std::string& set : supported_instruction_sets()) {
    const Host host(0, set);
    const auto report = [&](const Rows& rows) {
      return report_of(*fit_component<OrdinalModel>("ordered-logit", rows.data(), host.context()));
    };
    expect_close(scalar(report(scaled), "log-likelihood"), scalar(report(plain), "log-likelihood"));
    expect_close(table_rows(report(scaled), "coefficients")[1][1],
                 1e7 * table_rows(report(plain), "coefficients")[1][1].get<double>());
  }
}

TEST(OrderedLogit, ConvergesOnAHundredThinLevelsAndOnTwo) {
  for (const std::size_t levels : {100, 2}) {
    for (const std::string link : {"logit", "probit", "cloglog", "loglog", "cauchit"}) {
      const Host host;
      const Rows rows = synthetic(300, 3, levels, 1, 0.5);
      const auto model = fit_component<OrdinalModel>("ordered-logit(link=" + link + ")",
                                                     rows.data(), host.context());
      EXPECT_EQ(host.said(), "");
      const Json first = table_rows(report_of(*model), "coefficients")[0];
      // The true slope is 1 / noise.
      EXPECT_TRUE(link != "logit" || (first[5] < 2 && first[6] > 2)) << first;
      const Matrix far(2, 3, {1e5, 0, 0, -1e5, 0, 0});
      EXPECT_THAT(model->predict(far, host.context()).ranks, testing::ElementsAre(levels - 1, 0));
    }
  }
}

TEST(OrderedLogit, OneBinaryColumnHasItsClosedForm) {
  // Odds of 1/3 and 3/2, and Woolf's standard error.
  Rows rows(Matrix(4, 1, {0, 0, 1, 1}), {0, 1, 0, 1}, 2);
  rows.weights = {30, 10, 20, 30};
  const Json row =
      table_rows(report_of(*fit_component<OrdinalModel>("ordered-logit", rows.data(), context())),
                 "coefficients")[0];
  expect_close(row[7], 4.5);
  expect_close(row[2], std::sqrt(1.0 / 30 + 1.0 / 10 + 1.0 / 20 + 1.0 / 30));
}

}  // namespace
}  // namespace ordkit::test

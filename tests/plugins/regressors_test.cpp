#include "ordkit/sdk/encoded_rows.hpp"
#include "support/host.hpp"
#include "support/property.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

std::vector<double> scores(const std::string& spec, const Rows& rows, MatrixView queries,
                           const Context& where = context()) {
  return fit_component<Regressor>(spec, rows.data(), where)->predict(queries, where);
}

double naive_knn(const Rows& rows, const Matrix& points, std::span<const double> query,
                 std::size_t k, double p, bool uniform) {
  std::vector<std::pair<double, std::size_t>> found;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < query.size(); ++j) {
      const double gap = std::abs(query[j] - points(i, j));
      sum += p == 2 ? gap * gap : std::pow(gap, p);
    }
    found.emplace_back(sum, i);
  }
  std::ranges::sort(found);
  const double last = found[std::min(k, found.size()) - 1].first;
  const auto is_nearer = [&](const auto& row) { return row.first * (1 + 1e-10) < last; };
  std::erase_if(found, [&](const auto& row) { return row.first > last * (1 + 1e-10); });
  const auto nearer = static_cast<std::size_t>(std::ranges::count_if(found, is_nearer));
  const double share =
      std::min(1.0, static_cast<double>(k - nearer) / static_cast<double>(found.size() - nearer));
  double sum = 0;
  double total = 0;
  for (const auto& row : found) {
    const auto [power, i] = row;
    const double weight = (is_nearer(row) ? 1 : share) * rows.data().weight(i) /
                          (uniform ? 1 : std::pow(power, 1 / p) + 1e-12);
    sum += weight * rows.data().target(i);
    total += weight;
  }
  return sum / total;
}

/// Exact ties; or near-ties far from the centre, which rounding cannot tell apart; or outliers; or
/// none of these.
Matrix awkward_points(std::size_t rows, std::size_t columns, std::size_t style, Random& random) {
  Matrix points(rows, columns);
  for (double& cell : points.cells()) {
    const auto coarse = static_cast<double>(random.below(3));
    const double noise = random.normal();
    cell = std::array{coarse, 1e4 * coarse + 1e-1 * noise, noise,
                      noise / std::pow(random.uniform(), 3)}[style];
  }
  return points;
}

TEST(Knn, EqualsANaiveSearchAtEveryInstructionSet) {
  for (const std::string& set : supported_instruction_sets()) {
    const Host host(0, set);
    for_all(90, 300, [&](Random& random, std::size_t size) {
      const std::size_t columns = 1 + random.below(random.below(2) == 0 ? 3 : 40);
      const double p = std::array{1.0, 2.0, 2.0, 1.3, 3.0}[random.below(5)];
      const std::size_t style = random.below(4);
      const std::size_t k = 1 + random.below(12);
      const bool uniform = random.below(2) == 0;
      const std::size_t scale = random.below(3);
      Rows rows = synthetic(size, columns, 9, random.next(), 5);
      rows.features = awkward_points(size, columns, style, random);
      for (std::size_t i = 0; i < size; ++i) rows.weights.push_back(random.uniform(0.5, 2));
      const Matrix queries = awkward_points(1 + random.below(15), columns, style, random);

      const std::string spec =
          concat("knn(k=", k, ",p=", p, ",weights=", uniform ? "uniform" : "distance",
                 ",scale=", std::array{"zscore", "minmax", "none"}[scale], ")");
      const std::vector<double> found = scores(spec, rows, queries, host.context());
      const EncodedRows encoded(rows.data(), Encoding::linear, static_cast<Scaling>(scale));
      const Matrix points = inputs_of(encoded.encoder(), rows.features);
      const Matrix scaled = inputs_of(encoded.encoder(), queries);
      for (std::size_t q = 0; q < queries.rows(); ++q) {
        ASSERT_NEAR(found[q], naive_knn(rows, points, scaled.row(q), k, p, uniform), 1e-9)
            << set << " " << spec;
      }
    });
  }
}

TEST(Knn, TiesShareTheLastPlaceAndFarQueriesStillWork) {
  const Rows rows(Matrix(3, 1, {1, -1, 1}), {2, 0, 1}, 3);
  EXPECT_THAT(
      scores("knn(k=1,scale=none,weights=uniform)", rows, Matrix(4, 1, {0, -1e8, 1, 1e300})),
      testing::ElementsAre(1, 0, 1.5, 1));
}

TEST(Knn, ACountTakesThatManyPlaces) {
  Rows rows(Matrix(3, 1, {1, 2, 3}), {0, 1, 2}, 3);
  rows.weights = {3, 5, 9};
  EXPECT_THAT(scores("knn(k=4,weights=uniform)", rows, Matrix(1, 1)), testing::ElementsAre(0.25));
}

TEST(Ridge, MatchesTheClosedFormOnOneColumn) {
  // The column is z-scored already, so beta = sum(x y) / (n + l2) = 6 / (4 + 2).
  const Rows rows(Matrix(4, 1, {-1, -1, 1, 1}), {0, 1, 3, 4}, 5);
  EXPECT_THAT(scores("ridge(l2=2)", rows, Matrix(2, 1, {0, 3})),
              testing::Pointwise(testing::DoubleNear(1e-12), {2.0, 5.0}));
}

TEST(Ridge, ResidualsAreOrthogonalToEveryColumnEvenWhenCollinear) {
  Rows rows = synthetic(600, 4, 6);
  for (std::size_t i = 0; i < 600; ++i) {
    rows.features(i, 2) = rows.features(i, 0) - rows.features(i, 1);
    rows.weights.push_back(1 + static_cast<double>(i % 3));
  }
  for (const std::string& set : supported_instruction_sets()) {
    const auto fitted = scores("ridge(l2=0)", rows, rows.features, Host(0, set).context());
    for (std::size_t j = 0; j < 4; ++j) {
      double product = 0;
      for (std::size_t i = 0; i < 600; ++i) {
        product += rows.weights[i] * (rows.ranks[i] - fitted[i]) * rows.features(i, j);
      }
      EXPECT_NEAR(product, 0, 1e-6) << set;
    }
  }
}

TEST(Column, PassesTheNamedColumnThrough) {
  const Rows rows(Matrix(2, 2, {1, 10, 2, 30}), {0, 1}, 2);
  EXPECT_THAT(scores("column(X2)", rows, Matrix(2, 2, {0, 7, 0, std::nan("")})),
              testing::ElementsAre(7, 20));
  EXPECT_THAT(error_of([&] { scores("column", rows, rows.features); }),
              mentions("say which column", "x1, x2"));
}

TEST(Column, PrefersTheCategoryThatIsSpelledExactly) {
  Rows rows(Matrix(3, 1, {0, 1, 2}), {0, 1, 1}, 2);
  const std::array genotypes{"AA", "Aa", "aa"};
  rows.schema = {{ORDKIT_CATEGORY, 0, genotypes.size(), genotypes.data()}};
  EXPECT_THAT(scores("column(name='x1=aa')", rows, rows.features), testing::ElementsAre(0, 0, 1));
}

}  // namespace
}  // namespace ordkit::test

#include <set>

#include "ordkit/sdk/cuts.hpp"
#include "ordkit/sdk/metrics.hpp"
#include "ordkit/search/tpe.hpp"
#include "support/host.hpp"
#include "support/property.hpp"
#include "support/reports.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

using testing::ElementsAre;
using Candidates = std::vector<std::vector<double>>;

std::vector<double> cuts_of(const std::string& spec, const Rows& rows) {
  const auto mapper = fit_component<ThresholdMapper>(spec, rows.data(), context());
  return {mapper->cuts().begin(), mapper->cuts().end()};
}

double loss(const Rows& rows, const std::vector<double>& cuts, Metric metric) {
  Tally tally(rows.values.size());
  for (std::size_t i = 0; i < rows.ranks.size(); ++i) {
    const auto reached =
        std::ranges::count_if(cuts, [&](double cut) { return rows.features(i, 0) >= cut; });
    tally.add(rows.ranks[i], static_cast<Rank>(reached), rows.data().weight(i));
  }
  return (higher_is_better(metric) ? -1 : 1) * tally.value(metric, rows.values, rows.costs);
}

double brute_force(const Rows& rows, const Candidates& candidates, Metric metric,
                   std::vector<double> chosen = {}) {
  if (chosen.size() == candidates.size()) return loss(rows, chosen, metric);
  double least = std::numeric_limits<double>::infinity();
  for (const double cut : candidates[chosen.size()]) {
    if (!chosen.empty() && cut < chosen.back()) continue;
    chosen.push_back(cut);
    least = std::min(least, brute_force(rows, candidates, metric, chosen));
    chosen.pop_back();
  }
  return least;
}

/// Uneven levels and tied scores, some exactly on a cut; half the time weights, and half any costs.
Rows random_case(Random& random, std::size_t size) {
  const std::size_t levels = 2 + random.below(3);
  Rows rows(Matrix(size + 2, 1), {0, static_cast<Rank>(levels - 1)}, levels);
  for (std::size_t k = 1; k < levels; ++k) {
    rows.values[k] = rows.values[k - 1] + 1 + static_cast<double>(random.below(2));
  }
  while (rows.ranks.size() < size + 2) {
    rows.ranks.push_back(static_cast<Rank>(random.below(levels)));
  }
  for (std::size_t i = 0; i < size + 2; ++i) {
    rows.features(i, 0) = rows.data().target(i) + std::round(4 * random.normal()) / 4;
  }
  rows.costs = distance_costs(rows.values);
  if (random.below(2) == 0) {
    std::ranges::generate(rows.costs.cells(), [&] { return random.uniform(0, 5); });
  }
  if (random.below(2) == 0) {
    std::generate_n(std::back_inserter(rows.weights), size + 2,
                    [&] { return random.uniform(0.1, 4); });
  }
  return rows;
}

class EachObjective : public testing::TestWithParam<Metric> {
protected:
  static double reached(const std::string& start, const Rows& rows) {
    return loss(rows, cuts_of(concat(start, "objective=", name_of(GetParam()), ")"), rows),
                GetParam());
  }
};

TEST_P(EachObjective, ExactEqualsBruteForce) {
  for_all(150, 12, [](Random& random, std::size_t size) {
    const Rows rows = random_case(random, size);
    std::set<double> places(rows.features.cells().begin(), rows.features.cells().end());
    places.insert(1e9);
    const Candidates candidates(rows.values.size() - 1, {places.begin(), places.end()});
    EXPECT_NEAR(reached("exact(", rows), brute_force(rows, candidates, GetParam()), 1e-9);
  });
}

TEST_P(EachObjective, DijkstraEqualsBruteForceOnOverlappingGrids) {
  for_all(150, 25, [](Random& random, std::size_t size) {
    const Rows rows = random_case(random, size);
    Candidates candidates(rows.values.size() - 1);
    for (std::size_t k = 0; k < candidates.size(); ++k) {
      for (int quarter = -2; quarter <= 6; ++quarter) {
        candidates[k].push_back(cut_at(rows.values, k, quarter / 4.0));
      }
    }
    EXPECT_NEAR(reached("dijkstra(from=-0.5,to=1.5,step=0.25,", rows),
                brute_force(rows, candidates, GetParam()), 1e-9);
  });
}

TEST_P(EachObjective, SingleTakesTheBestOffsetAndTpeNeverLosesToRounding) {
  for_all(60, 40, [](Random& random, std::size_t size) {
    const Rows rows = random_case(random, size);
    double least = std::numeric_limits<double>::infinity();
    for (int step = 2; step <= 18; ++step) {
      least = std::min(least, loss(rows, cuts_at(rows.values, step / 20.0), GetParam()));
    }
    EXPECT_NEAR(reached("single(", rows), least, 1e-9);
    EXPECT_LE(reached("tpe(trials=20,", rows),
              loss(rows, cuts_at(rows.values, 0.5), GetParam()) + 1e-9);
  });
}

INSTANTIATE_TEST_SUITE_P(Mappers, EachObjective,
                         testing::Values(Metric::cost, Metric::macro_mae, Metric::qwk));

TEST(Mappers, RowsOutsideTheOuterCutsAreCharged) {
  const Rows rows = Rows::of_scores({0.3, 0.7, 1.3, 1.7}, {0, 1, 1, 2}, 3);
  for (const char* spec : {"round", "single", "tpe", "dijkstra", "exact"}) {
    EXPECT_THAT(cuts_of(spec, rows), ElementsAre(0.5, 1.5)) << spec;
  }
}

TEST(Mappers, TiesAndEmptyStretchesStayNearestRounding) {
  const Rows rows = Rows::of_scores({0.1, 0.72, 0.9, 4}, {0, 0, 1, 4}, 5);
  EXPECT_THAT(cuts_of("dijkstra", rows), ElementsAre(0.75, 1.5, 2.5, 3.5));
  EXPECT_THAT(cuts_of("exact", rows), ElementsAre(testing::DoubleEq(0.81), 1.5, 2.5, 3.5));
}

TEST(Dijkstra, ReportsCutsOnTheEdgeOfItsGrid) {
  const Rows rows = Rows::of_scores({0.92, 0.99}, {0, 1}, 3);
  const Json report =
      report_of(*fit_component<ThresholdMapper>("dijkstra", rows.data(), context()));
  EXPECT_EQ(scalar(report, "cuts on the grid's edge"), 1);
  EXPECT_THAT(report["notes"].dump(), mentions("0 | 1"));
}

TEST(Tpe, BeatsRandomSearchOnMixedRanges) {
  const std::vector<search::Dimension> space{{.low = -5, .high = 5},
                                             {.low = 1e-4, .high = 1, .log = true},
                                             {.low = 1, .high = 30, .integer = true},
                                             {.choices = 4}};
  const auto bowl = [](const search::Point& x) {
    return std::abs(x[0] - 2) + std::abs(std::log10(x[1]) + 3) + std::abs(x[2] - 7) / 5 +
           (x[3] == 2 ? 0 : 1);
  };
  double guided = 0;
  double blind = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    search::Tpe told(space, seed);
    search::Tpe untold(space, seed);
    std::array best{1e9, 1e9};
    for (int trial = 0; trial < 100; ++trial) {
      const search::Point point = told.ask();
      ASSERT_TRUE(std::abs(point[0]) <= 5 && point[1] >= 1e-4 && point[1] <= 1 &&
                  point[2] == std::round(point[2]) && point[3] < 4);
      told.tell({point, bowl(point)});
      best = {std::min(best[0], bowl(point)), std::min(best[1], bowl(untold.ask()))};
    }
    guided += best[0];
    blind += best[1];
  }
  EXPECT_LT(guided, blind / 3);
}

}  // namespace
}  // namespace ordkit::test

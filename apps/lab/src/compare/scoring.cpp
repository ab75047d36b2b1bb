#include "compare/scoring.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "ordkit/sdk/folds.hpp"
#include "serve/bootstrap.hpp"

namespace ordkit::lab {
namespace {

/// A metric that is undefined here is left out.
Json metrics_of(const Tally& tally, const Table& table, const Criterion& criterion) {
  const std::vector<ConfusionCell> cells = tally.cells();
  const Outcomes outcomes(cells, tally.losses());
  Json metrics = Json::object();
  for (std::size_t m = 0; m < metric_names.size(); ++m) {
    const double value = outcomes.value(static_cast<Metric>(m), table.levels.values, table.costs);
    if (!std::isnan(value)) metrics[std::string(metric_names[m])] = value;
  }
  if (const double value = criterion.value(outcomes); !std::isnan(value)) {
    metrics[criterion.name()] = value;
  }
  return metrics;
}

/// Sorts every (row, level) probability into tenths, and sees how often that level was the truth.
class Calibration {
public:
  void add(const Dataset& truth, const Matrix& probabilities) {
    for (std::size_t i = 0; i < probabilities.rows(); ++i) {
      for (std::size_t k = 0; k < probabilities.columns(); ++k) {
        const double p = probabilities(i, k);
        Bin& bin = bins_[std::min(static_cast<std::size_t>(p * bin_count), bin_count - 1)];
        bin.weight += truth.weight(i);
        bin.predicted += truth.weight(i) * p;
        bin.observed += k == truth.rank(i) ? truth.weight(i) : 0;
      }
    }
  }

  [[nodiscard]] Json json() const {
    Json points = Json::array();
    for (const auto& [weight, predicted, observed] : bins_) {
      if (weight > 0) {
        points.push_back({{"predicted", predicted / weight},
                          {"observed", observed / weight},
                          {"weight", weight}});
      }
    }
    return points;
  }

private:
  struct Bin {
    double weight = 0;
    double predicted = 0;
    double observed = 0;
  };

  static constexpr std::size_t bin_count = 10;
  std::array<Bin, bin_count> bins_;
};

}  // namespace

Json score(const Design& design, std::span<const FoldResult> results, const Criterion& criterion) {
  const Table& table = *design.test;
  Tally pooled(table.levels.size());
  Calibration calibration;
  Json folds = Json::array();
  for (std::size_t f = 0; f < results.size(); ++f) {
    const std::vector<Rank> ranks = gather(table.ranks, design.folds[f].test);
    const std::vector<double> weights = gather(table.weights, design.folds[f].test);
    const Dataset truth{.features = {nullptr, ranks.size(), 0},
                        .ranks = ranks,
                        .level_values = table.levels.values,
                        .weights = weights};
    const Tally tally(truth, results[f].prediction);
    pooled += tally;
    calibration.add(truth, results[f].prediction.probabilities);
    folds.push_back({{"metrics", metrics_of(tally, table, criterion)}});
  }
  return {{"metrics", metrics_of(pooled, table, criterion)},
          {"folds", folds},
          {"confusion", confusion_json(pooled.cells())},
          {"calibration", calibration.json()}};
}

Json describe(const Design& design) {
  const Table& table = *design.train;
  const Levels& levels = design.test->levels;
  std::vector<double> level_weights(levels.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    level_weights[levels.place_of(
        table.levels.values[static_cast<std::size_t>(table.ranks[row])])] += table.weight(row);
  }
  Json folds = Json::array();
  for (std::size_t f = 0; f < design.folds.size(); ++f) {
    folds.push_back({{"label", design.fold_label(f)},
                     {"train_rows", design.folds[f].train.size()},
                     {"test_rows", design.folds[f].test.size()}});
  }
  Json json{{"data", std::filesystem::path(table.features.origin.source).filename()},
            {"rows", table.rows()},
            {"features", table.features.columns.size()},
            {"target", table.target},
            {"levels", levels.labels},
            {"level_values", levels.values},
            {"level_weights", level_weights},
            {"split", design.splitter.empty() ? "test file" : design.splitter},
            {"by_time", design.looks_ahead()},
            {"folds", folds}};
  if (!table.weights.empty()) json["weight_kind"] = name_of(table.weight_kind);
  return json;
}

}  // namespace ordkit::lab

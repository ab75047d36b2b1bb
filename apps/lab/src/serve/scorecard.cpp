#include "serve/scorecard.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ordkit/sdk/random.hpp"
#include "table/target.hpp"

namespace ordkit::lab {
namespace {

void add_to(std::vector<double>& sums, const std::vector<double>& more) {
  std::ranges::transform(sums, more, sums.begin(), std::plus{});
}

}  // namespace

Scorecard::Scorecard(const Model& model, const Drift& drift)
    : model_(&model),
      drift_(&drift),
      sums_(sum_count),
      predicted_(model.levels().size()),
      calibration_(model.has_probabilities() ? (predicted_.size() - 1) * tenths * 3 : 0),
      counts_(drift.no_counts()) {}

void Scorecard::add(const ScoredRows& batch, std::span<const std::size_t> some, const Scale& scale,
                    const Context& context) {
  drift_->add(batch.features, some, batch.weights, counts_, context);
  for (const std::size_t row : some) {
    const double own = batch.weights[row];
    sums_[rows] += 1;
    sums_[weight] += own;
    sums_[squared_weight] += own * own;
    predicted_[static_cast<std::size_t>(batch.answers.prediction.ranks[row])] += own;
    if (batch.truths[row] != no_rank) add_truth(batch, row, scale);
  }
}

void Scorecard::add_truth(const ScoredRows& batch, std::size_t row, const Scale& scale) {
  const Rank truth = batch.truths[row];
  const double own = batch.weights[row];
  const auto on_scale = [&](Rank rank) { return scale.of_own[static_cast<std::size_t>(rank)]; };
  sums_[labelled] += 1;
  if (!batch.answers.intervals.empty()) {
    const auto [low, high] = batch.answers.intervals[row];
    sums_[covered] += on_scale(low) <= truth && truth <= on_scale(high) ? own : 0;
    sums_[width] += own * (high - low + 1);
  }

  Losses losses;
  if (!calibration_.empty()) {
    const std::span<const double> p = batch.answers.prediction.probabilities.row(row);
    // The thresholds are the model's. A level that it lacks was given no chance.
    const auto passed = static_cast<std::size_t>(std::ranges::lower_bound(scale.of_own, truth) -
                                                 scale.of_own.begin());
    const bool is_known = passed < p.size() && scale.of_own[passed] == truth;
    losses = {ranked_probability_score(p, passed),
              log_loss(std::array{is_known ? p[passed] : 0}, 0), 1};
    double above = 0;
    for (std::size_t k = p.size() - 1; k-- > 0;) {
      above += p[k + 1];
      double* const bin =
          &calibration_[3 * (k * tenths +
                             std::min(static_cast<std::size_t>(above * tenths), tenths - 1))];
      bin[0] += own;
      bin[1] += own * above;
      bin[2] += k < passed ? own : 0;
    }
  }
  const std::size_t parts = batch.parts[row];
  for (std::size_t part = 0; part < parts; ++part) {
    bootstrap_.add(derive_seed(batch.keys[row], part) % Bootstrap::most_bundles, truth,
                   on_scale(batch.answers.prediction.ranks[row]), losses,
                   own / static_cast<double>(parts));
  }
}

void Scorecard::add(const Scorecard& other) {
  bootstrap_.add(other.bootstrap_);
  add_to(sums_, other.sums_);
  add_to(predicted_, other.predicted_);
  add_to(calibration_, other.calibration_);
  add_to(counts_, other.counts_);
}

Json Scorecard::metrics_json(const Scale& scale, std::uint64_t seed, const Context& context) const {
  const auto value_of = [&](const Outcomes& outcomes, std::size_t m) {
    return outcomes.value(static_cast<Metric>(m), scale.levels.values, scale.costs);
  };
  Matrix replicates(metric_names.size(), Bootstrap::resamples);
  bootstrap_.resample(seed, context, [&](std::size_t r, const Outcomes& outcomes) {
    for (std::size_t m = 0; m < metric_names.size(); ++m) replicates(m, r) = value_of(outcomes, m);
  });
  const std::vector<ConfusionCell> cells = bootstrap_.cells();
  Json json{{"metrics", Json::object()},
            {"margins", Json::object()},
            {"confusion", confusion_json(cells)}};
  for (std::size_t m = 0; m < metric_names.size(); ++m) {
    const double value = value_of({cells, bootstrap_.losses()}, m);
    if (std::isnan(value)) continue;
    json["metrics"][metric_names[m]] = value;
    json["margins"][metric_names[m]] = bootstrap_margin(replicates.row(m), bootstrap_.bundles());
  }
  double total = 0;
  double truths = 0;
  for (const ConfusionCell& cell : cells) {
    total += cell.weight;
    truths += cell.weight * scale.levels.values[cell.truth];
  }
  json["mean_truth"] = truths / total;
  if (sums_[width] > 0) {
    json["intervals"] = {{"covered", sums_[covered] / total},
                         {"mean_levels", sums_[width] / total}};
  }
  return json;
}

Json Scorecard::calibration_json() const {
  Json thresholds = Json::array();
  const MatrixView bins(calibration_.data(), calibration_.size() / 3, 3);
  for (std::size_t k = 0; k < bins.rows() / tenths; ++k) {
    Json points = Json::array();
    std::array<double, 3> all{};
    double error = 0;
    for (std::size_t b = k * tenths; b < (k + 1) * tenths; ++b) {
      if (bins(b, 0) == 0) continue;
      points.push_back({{"predicted", bins(b, 1) / bins(b, 0)},
                        {"observed", bins(b, 2) / bins(b, 0)},
                        {"weight", bins(b, 0)}});
      std::ranges::transform(all, bins.row(b), all.begin(), std::plus{});
      error += std::abs(bins(b, 1) - bins(b, 2));
    }
    thresholds.push_back({{"above", model_->levels().labels[k]},
                          {"predicted", all[1] / all[0]},
                          {"observed", all[2] / all[0]},
                          {"error", error / all[0]},
                          {"bins", points}});
  }
  return thresholds;
}

Json Scorecard::json(const Scale& scale, bool weights_are_counts, std::uint64_t seed,
                     const Context& context) const {
  const std::vector<double>& values = model_->levels().values;
  const double independent =
      weights_are_counts ? sums_[weight] : sums_[weight] * sums_[weight] / sums_[squared_weight];
  Json json{
      {"rows", static_cast<std::size_t>(sums_[rows])},
      {"labelled_rows", static_cast<std::size_t>(sums_[labelled])},
      {"metrics", Json::object()},
      {"mean_prediction",
       std::inner_product(values.begin(), values.end(), predicted_.begin(), 0.0) / sums_[weight]},
      {"predicted_weights", predicted_}};
  if (sums_[labelled] > 0) {
    json.update(metrics_json(scale, seed, context));
    json["calibration"] = calibration_json();
  }
  json["drift"] = drift_->report(counts_, independent);
  return json;
}

}  // namespace ordkit::lab

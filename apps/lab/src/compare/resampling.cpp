#include "compare/resampling.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "ordkit/sdk/random.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t resamples = 1'000;
constexpr std::size_t most_bundles = 1'000;

/// What one bundle's rows add to a tally.
struct Bundle {
  std::map<std::pair<Rank, Rank>, double> confusion;
  double rps = 0;
  double log_loss = 0;
  double probability_weight = 0;

  void add_to(Tally& tally, double times) const {
    for (const auto& [cell, weight] : confusion) tally.add(cell.first, cell.second, times * weight);
    if (probability_weight > 0) {
      tally.add_losses(rps / probability_weight, log_loss / probability_weight,
                       times * probability_weight);
    }
  }
};

/// Of the test rows, fold after fold.
RowSets among(std::span<const std::size_t> tested, const RowSets& sets) {
  return RowSets::by(tested.size(), [&](std::size_t i) { return sets.of_row[tested[i]]; });
}

}  // namespace

Resampling::Resampling(const Design& design, std::uint64_t seed)
    : design_(design), seed_(seed), bundle_of_row_(design.test->rows()) {
  const Table& table = *design.test;
  std::vector<std::size_t> tested;
  for (const Fold& fold : design.folds) {
    tested.insert(tested.end(), fold.test.begin(), fold.test.end());
  }
  const bool has_copies = !design.copies.are_all_alone();
  RowSets units = among(tested, has_copies ? design.copies : RowSets::of_keys(table.rows()));
  if (has_copies) unit_ = "distinct rows";
  for (const auto& [name, column] :
       {std::pair("groups", &table.groups), std::pair("dates", &table.times)}) {
    if (column->keys.empty()) continue;
    RowSets larger = among(tested, RowSets::of_keys(table.rows(), column->keys));
    if (larger.count() < 2) continue;
    unit_ = name;
    units = std::move(larger);
    break;
  }
  units_ = units.count();
  bundles_ = std::min(units_, most_bundles);
  const std::vector<std::size_t> order = Random(seed).permutation(units_);
  for (std::size_t i = 0; i < tested.size(); ++i) {
    bundle_of_row_[tested[i]] = order[units.of_row[i]] % bundles_;
  }
}

std::vector<double> Resampling::replicates(std::span<const FoldResult> results,
                                           const Criterion& criterion,
                                           const Context& context) const {
  const Table& table = *design_.test;
  std::vector<Bundle> bundles(bundles_);
  for (std::size_t f = 0; f < results.size(); ++f) {
    const auto& [ranks, probabilities] = results[f].prediction;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const std::size_t row = design_.folds[f].test[i];
      const double weight = table.weight(row);
      Bundle& bundle = bundles[bundle_of_row_[row]];
      if (!criterion.needs_probabilities()) {
        bundle.confusion[{table.ranks[row], ranks[i]}] += weight;
      } else if (probabilities.rows() > 0) {
        const auto truth = static_cast<std::size_t>(table.ranks[row]);
        bundle.rps += weight * ranked_probability_score(probabilities.row(i), truth);
        bundle.log_loss += weight * log_loss(probabilities.row(i), truth);
        bundle.probability_weight += weight;
      }
    }
  }

  std::vector<double> values(resamples);
  context.parallel_for(resamples, [&](std::size_t r) {
    Random random(derive_seed(seed_, r));
    std::vector<double> draws(bundles_);
    for (std::size_t i = 0; i < bundles_; ++i) ++draws[random.below(bundles_)];
    Tally tally(table.levels.size());
    for (std::size_t b = 0; b < bundles_; ++b) {
      if (draws[b] > 0) bundles[b].add_to(tally, draws[b]);
    }
    values[r] = criterion.value(tally);
  });
  return values;
}

double Resampling::margin(std::span<const double> replicates) const {
  std::vector<double> values(replicates.begin(), replicates.end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.size() < 2 || bundles_ < 2) return std::numeric_limits<double>::quiet_NaN();
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  // Percentiles of a bootstrap over a few units are too narrow; Student's t allows for that.
  const auto n = static_cast<double>(bundles_);
  return quantile(boost::math::students_t(n - 1), 0.975) *
         std::sqrt(squares / (count - 1) * n / (n - 1));
}

}  // namespace ordkit::lab

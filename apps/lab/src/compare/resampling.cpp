#include "compare/resampling.hpp"

#include <algorithm>

#include "ordkit/sdk/random.hpp"
#include "serve/bootstrap.hpp"

namespace ordkit::lab {
namespace {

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
  bundles_ = std::min(units_, Bootstrap::most_bundles);
  const std::vector<std::size_t> order = Random(seed).permutation(units_);
  for (std::size_t i = 0; i < tested.size(); ++i) {
    bundle_of_row_[tested[i]] = order[units.of_row[i]] % bundles_;
  }
}

std::vector<double> Resampling::replicates(std::span<const FoldResult> results,
                                           const Criterion& criterion,
                                           const Context& context) const {
  const Table& table = *design_.test;
  Bootstrap bootstrap;
  for (std::size_t f = 0; f < results.size(); ++f) {
    const auto& [ranks, probabilities] = results[f].prediction;
    const bool has_losses = criterion.needs_probabilities() && probabilities.rows() > 0;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const std::size_t row = design_.folds[f].test[i];
      const Rank truth = table.ranks[row];
      bootstrap.add(bundle_of_row_[row], truth, ranks[i],
                    has_losses
                        ? Losses::of_row(probabilities.row(i), static_cast<std::size_t>(truth))
                        : Losses{},
                    table.weight(row));
    }
  }
  std::vector<double> values(Bootstrap::resamples);
  bootstrap.resample(seed_, context, [&](std::size_t r, const Outcomes& outcomes) {
    values[r] = criterion.value(outcomes);
  });
  return values;
}

double Resampling::margin(std::span<const double> replicates) const {
  return bootstrap_margin(replicates, bundles_);
}

}  // namespace ordkit::lab

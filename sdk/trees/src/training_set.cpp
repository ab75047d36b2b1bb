#include "ordkit/trees/training_set.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "ordkit/sdk/levels.hpp"

namespace ordkit::trees {
namespace {

/// Each distinct value gets a bin if they are few enough; otherwise bins hold about equal counts.
BinnedColumn bin(const std::vector<float>& values) {
  std::vector<float> sorted = values;
  std::ranges::sort(sorted);
  std::size_t distinct = 1;
  for (std::size_t i = 1; i < sorted.size(); ++i) distinct += sorted[i] > sorted[i - 1] ? 1 : 0;

  BinnedColumn column;
  for (std::size_t begin = 0; begin < sorted.size();) {
    const std::size_t bins_left = max_bins - column.lowest.size();
    std::size_t end =
        begin + (distinct <= max_bins ? 1 : (sorted.size() - begin + bins_left - 1) / bins_left);
    while (end < sorted.size() && sorted[end] == sorted[end - 1]) ++end;
    column.lowest.push_back(sorted[begin]);
    column.highest.push_back(sorted[end - 1]);
    begin = end;
  }
  const std::vector<double> starts(column.lowest.begin(), column.lowest.end());
  column.run = simd::round_up(starts.size()) / simd::lanes;
  column.bins.reserve(values.size());
  column.slots.reserve(values.size());
  for (const float value : values) {
    const auto bin = static_cast<std::size_t>(rank_of(value, starts) - 1);
    column.bins.push_back(static_cast<std::uint16_t>(bin));
    column.slots.push_back(
        static_cast<std::uint16_t>(bin % column.run * simd::lanes + bin / column.run));
  }
  return column;
}

}  // namespace

TrainingSet::TrainingSet(const Dataset& data, const Scaler& scaler, Splits splits,
                         const Context& context)
    : columns(data.columns()), levels(data.levels()), row_step(simd::round_up(columns)) {
  if (data.rows() > std::numeric_limits<std::int32_t>::max() / 2) throw Error("has too many rows");
  std::vector<std::size_t> order(data.rows());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return data.ranks[row]; });

  const double mean_weight = total_weight(data) / static_cast<double>(data.rows());
  for (const std::size_t row : order) {
    ranks.push_back(static_cast<std::uint32_t>(data.ranks[row]));
    weights.push_back(static_cast<float>(std::max(data.weight(row) / mean_weight, 1e-15)));
  }

  if (splits == Splits::random) {
    rows.resize(order.size() * row_step);
    for (std::size_t i = 0; i < order.size(); ++i) {
      scaler.apply(data.features.row(order[i]), rows.data() + i * row_step);
    }
    return;
  }
  binned.resize(columns);
  context.parallel_for(columns, [&](std::size_t j) {
    std::vector<float> values(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      values[i] = scaler.apply<float>(j, data.features(order[i], j));
    }
    binned[j] = bin(values);
  });
}

}  // namespace ordkit::trees

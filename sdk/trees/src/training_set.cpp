#include "ordkit/trees/training_set.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "ordkit/sdk/levels.hpp"

namespace ordkit::trees {
namespace {

/// Stands for a missing value, below or above all the encoded ones.
constexpr float beyond_all = 1e30F;

BinnedColumn fill_bins(BinnedColumn column, const std::vector<float>& values,
                       float missing_as = 0) {
  const std::vector<double> starts(column.lowest.begin(), column.lowest.end());
  column.run = simd::round_up(starts.size()) / simd::lanes;
  column.bins.reserve(values.size());
  column.slots.reserve(values.size());
  for (const float value : values) {
    const auto bin =
        static_cast<std::size_t>(rank_of(std::isnan(value) ? missing_as : value, starts) - 1);
    column.bins.push_back(static_cast<std::uint16_t>(bin));
    column.slots.push_back(
        static_cast<std::uint16_t>(bin % column.run * simd::lanes + bin / column.run));
  }
  return column;
}

BinnedColumn with_missing_bin(BinnedColumn column, const std::vector<float>& values,
                              float missing_as) {
  for (std::vector<float>* edges : {&column.lowest, &column.highest}) {
    edges->insert(missing_as < 0 ? edges->begin() : edges->end(), missing_as);
  }
  return fill_bins(std::move(column), values, missing_as);
}

}  // namespace

TrainingSet::TrainingSet(const Dataset& data, const EncodedRows& encoded, Splits splits,
                         const Context& context)
    : columns(data.columns()),
      levels(data.levels()),
      features(features_of(encoded, data)),
      row_step(simd::round_up(columns)) {
  if (data.rows() > std::numeric_limits<std::int32_t>::max() / 2) throw Error("has too many rows");
  std::vector<std::size_t> order(data.rows());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return data.ranks[row]; });

  const double mean_weight = total_weight(data) / static_cast<double>(data.rows());
  for (const std::size_t row : order) {
    ranks.push_back(static_cast<std::uint32_t>(data.ranks[row]));
    weights.push_back(static_cast<float>(std::max(data.weight(row) / mean_weight, 1e-15)));
  }

  rows.resize(order.size() * row_step);
  for (std::size_t i = 0; i < order.size(); ++i) {
    encoded.write(order[i], rows.data() + i * row_step);
  }
  if (splits == Splits::random) return;

  binned.resize(columns);
  missing_last.resize(columns);
  context.parallel_for(columns, [&](std::size_t j) {
    std::vector<float> values(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) values[i] = rows[i * row_step + j];
    const BinnedColumn edges{Bins::of(values, max_bins - 1)};
    if (!edges.has_missing) {
      binned[j] = fill_bins(edges, values);
      return;
    }
    binned[j] = with_missing_bin(edges, values, -beyond_all);
    missing_last[j] = with_missing_bin(edges, values, beyond_all);
  });
  rows = simd::Buffer();
}

}  // namespace ordkit::trees

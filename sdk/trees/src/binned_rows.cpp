#include "ordkit/trees/binned_rows.hpp"

#include <cmath>
#include <limits>

namespace ordkit::trees {

BinnedRows::BinnedRows(const EncodedRows& encoded, const Dataset& data,
                       std::span<const std::size_t> order, std::size_t bins_each,
                       const Context& context)
    : count(order.size()),
      features(features_of(encoded, data)),
      bins(features.size()),
      by_row(count * features.size()),
      by_column(features.size()) {
  constexpr std::size_t rows_at_once = 4'096;
  std::vector<std::vector<float>> columns(features.size());
  context.parallel_for(columns.size(), [&](std::size_t j) { columns[j].resize(count); });
  context.parallel_chunks(count, rows_at_once, [&](std::size_t begin, std::size_t end) {
    std::vector<float> cells((end - begin) * columns.size());
    for (std::size_t i = begin; i < end; ++i) {
      encoded.write(order[i], &cells[(i - begin) * columns.size()]);
    }
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t i = begin; i < end; ++i) {
        columns[j][i] = cells[(i - begin) * columns.size() + j];
      }
    }
  });
  context.parallel_for(columns.size(), [&](std::size_t j) {
    const std::vector<float> values = std::move(columns[j]);
    bins[j] = Bins::of(values, features[j].has_few_categories ? most_bins : bins_each);
    const Thresholds edges(bins[j].highest);
    by_column[j].resize(count);
    std::ranges::transform(values, by_column[j].begin(), [&](float value) {
      return static_cast<std::uint8_t>(std::isnan(value) ? 0 : 1 + edges.count_below(value));
    });
  });
  context.parallel_chunks(count, rows_at_once, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = 0; j < by_column.size(); ++j) {
      for (std::size_t i = begin; i < end; ++i) by_row[i * features.size() + j] = by_column[j][i];
    }
  });
  for (const Bins& each : bins) {
    starts.push_back(starts.back() + 1 + static_cast<std::uint32_t>(each.size()));
  }
}

float BinnedRows::threshold_after(std::size_t feature, std::size_t byte) const {
  if (byte == 0) return std::numeric_limits<float>::lowest();
  if (byte == bins[feature].size()) return std::numeric_limits<float>::max();
  return bins[feature].threshold(byte - 1, byte);
}

}  // namespace ordkit::trees

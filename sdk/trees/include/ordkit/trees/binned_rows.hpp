// The rows as boosting wants them: a byte for each cell, both by row and by column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/trees/bins.hpp"

namespace ordkit::trees {

/// Byte 0 stands for a missing value, and byte b + 1 for bin b.
struct BinnedRows {
  /// n bins need n - 1 thresholds, and two more split off the missing values.
  static constexpr std::size_t most_bins = Thresholds::most - 1;

  BinnedRows(const EncodedRows& encoded, const Dataset& data, std::span<const std::size_t> order,
             std::size_t bins_each, const Context& context);

  /// Between the bytes up to this one and the rest.
  [[nodiscard]] float threshold_after(std::size_t feature, std::size_t byte) const;

  std::size_t count;
  std::vector<Feature> features;
  std::vector<Bins> bins;
  /// Where each feature's bytes start in a histogram; then its size.
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint8_t> by_row;
  std::vector<std::vector<std::uint8_t>> by_column;
};

}  // namespace ordkit::trees

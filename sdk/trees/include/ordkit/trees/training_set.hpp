// The rows as trees want them, prepared once for all trees: in order of rank, and either binned by
// column for the best splits, or as floats by row for random ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/trees/bins.hpp"
#include "ordkit/trees/options.hpp"

namespace ordkit::trees {

inline constexpr std::size_t max_bins = 1'024;

struct BinnedColumn : Bins {
  std::vector<std::uint16_t> bins{};  ///< For each row.
  /// In a histogram, each lane of a vector has a run of this many consecutive bins.
  std::size_t run = 1;
  std::vector<std::uint16_t> slots{};  ///< For each row, its bin's place in such a histogram.
};

struct TrainingSet {
  TrainingSet(const Dataset& data, const EncodedRows& encoded, Splits splits,
              const Context& context);

  std::size_t columns;
  std::size_t levels;
  std::vector<Feature> features;
  std::vector<std::uint32_t> ranks;  ///< Increasing.
  std::vector<float> weights;        ///< Their mean is 1.
  std::vector<BinnedColumn> binned;  ///< Missing values, if there are any, have the first bin.
  std::vector<BinnedColumn> missing_last;  ///< The same with them in the last bin; else empty.
  std::size_t row_step;  ///< Rows are padded to whole vectors. A missing value is NaN.
  simd::Buffer rows;
};

/// A row in a tree. A node's samples stay in order of rank, which makes its statistics one pass.
struct Sample {
  std::uint32_t row;
  std::uint32_t rank;
  float weight;
  float value;
};

/// What a tree's splits reduce the squared error of.
struct Target {
  /// A non-decreasing value for each level. If empty: all the indicators 1[y > k] at once.
  std::vector<float> values{};

  [[nodiscard]] bool cumulative() const { return values.empty(); }
};

}  // namespace ordkit::trees

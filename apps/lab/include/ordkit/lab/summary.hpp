// What a model remembers of a training column. It holds no row.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// Rows count by their weights.
struct ColumnSummary {
  static constexpr std::size_t quantile_count = 21;

  /// `weights` may be empty.
  static ColumnSummary of(const Column& column, std::span<const double> weights);

  double missing_share = 0;
  /// Of numbers or times, at every twentieth, from the lowest to the highest. Empty if all are
  /// missing.
  std::vector<double> quantiles{};
  std::vector<double> category_counts{};
};

std::vector<ColumnSummary> summaries_of(const Frame& features, std::span<const double> weights,
                                        const Context& context);

}  // namespace ordkit::lab

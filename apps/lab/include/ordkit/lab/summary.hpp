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
  /// The quantiles of a longer column come from a sample of half to all of this many.
  static constexpr std::size_t sampled_rows = 5'000;

  /// `weights` may be empty.
  static ColumnSummary of(const Column& column, std::span<const double> weights);

  /// It must have quantiles.
  [[nodiscard]] double median() const { return quantiles[quantiles.size() / 2]; }
  /// At most that many codes, the commonest first.
  [[nodiscard]] std::vector<std::size_t> commonest(std::size_t most) const;
  /// By Good and Turing, as many new rows have an unseen category as training rows had a lone one.
  [[nodiscard]] double expected_unseen_share() const;

  double missing_share = 0;
  /// Of numbers or times, at every twentieth, from the lowest to the highest. Empty if all are
  /// missing.
  std::vector<double> quantiles{};
  std::vector<double> category_counts{};
};

std::vector<ColumnSummary> summaries_of(const Frame& features, std::span<const double> weights,
                                        const Context& context);

}  // namespace ordkit::lab

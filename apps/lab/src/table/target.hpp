// Reads the target as levels and ranks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/lab/frame.hpp"
#include "ordkit/lab/levels.hpp"
#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

inline constexpr Rank no_rank = -1;

/// It borrows all three.
struct Target {
  const Column& column;  ///< Of categories: each label as it is written.
  const Origin& origin;
  const ReadOptions& options;

  /// The numbers in the column, or labels whose order is plain. Refuses other text, a single level,
  /// a continuous quantity, codes for no answer, and a last row of totals.
  [[nodiscard]] Levels infer_levels(const Context& context) const;

  /// `levels`, with any numbers that are new to them, unless those are too many.
  [[nodiscard]] Levels widen(const Levels& levels) const;

  /// Each row's rank, or `no_rank` if it has no target. Refuses a label that is not a level.
  [[nodiscard]] std::vector<Rank> ranks(const Levels& levels) const;
};

}  // namespace ordkit::lab

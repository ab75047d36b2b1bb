// Takes the target, weights, times and groups out of a frame. What is left are the features.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ordkit/lab/table.hpp"
#include "sources/delimited/frame_builder.hpp"

namespace ordkit::lab {

/// Which column plays which part.
struct Roles {
  /// Throws `UsageError` if a name is unknown, or if the target has a second part.
  Roles(const ColumnFinder& columns, const TableOptions& options);

  std::size_t target;
  std::optional<std::size_t> time, group, weight;
  std::vector<std::size_t> ignored, categorical;
  bool levels_declared;

  [[nodiscard]] bool is_feature(std::size_t column) const;
  /// How to read a column that is no feature.
  [[nodiscard]] ReadAs reading(std::size_t column) const;
};

/// `target` holds the target column alone, as `Levels` were found in it.
Table label_rows(Frame frame, const Frame& target, const Roles& roles, Levels levels,
                 const TableOptions& options, const Context& context);

}  // namespace ordkit::lab

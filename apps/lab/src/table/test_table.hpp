// Reads rows to score a model on.
#pragma once

#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/summary.hpp"
#include "ordkit/lab/table.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

/// The source needs the target and the schema's columns; those for time, group and weight are used
/// if they are there. Unless `options` fixes the levels, numbers new to `levels` join them.
Table read_test_table(Source& source, const Schema& schema,
                      std::span<const ColumnSummary> summaries, const Levels& levels,
                      const TableOptions& options, const Context& context);

/// The same for rows without a target. It has features and weights, and no ranks.
Table read_unlabelled_table(Source& source, const Schema& schema,
                            std::span<const ColumnSummary> summaries, const TableOptions& options,
                            const Context& context);

}  // namespace ordkit::lab

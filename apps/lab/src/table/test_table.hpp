// Reads rows to score a model on.
#pragma once

#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/table.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

/// The source needs the target and the schema's columns; those for time, group and weight are used
/// if they are there. Unless `options` fixes the levels, numbers new to `levels` join them.
Table read_test_table(Source& source, const Schema& schema, const Levels& levels,
                      const TableOptions& options, const Context& context);

}  // namespace ordkit::lab

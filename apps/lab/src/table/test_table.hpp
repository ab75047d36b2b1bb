// Reads rows to score a model on.
#pragma once

#include <vector>

#include "ordkit/lab/table.hpp"
#include "sources/delimited/csv_reader.hpp"

namespace ordkit::lab {

/// The file needs the target and `features`; the columns for time, group and weight are used if
/// they are there. Unless `options` fixes the levels, numbers new to `levels` join them.
Table read_test_table(CsvReader& reader, const std::vector<Column>& features, const Levels& levels,
                      const TableOptions& options, const Context& context);

}  // namespace ordkit::lab

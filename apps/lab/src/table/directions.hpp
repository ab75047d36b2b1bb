// The columns that --increasing and --decreasing name.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frame/column_finder.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// By the columns' own names. `features` are places among the columns.
std::map<std::string, int> wanted_directions(const ColumnFinder& columns,
                                             const std::vector<std::size_t>& features,
                                             const TableOptions& options);

/// Gives them to the table, and warns where its rows run the other way.
void settle_directions(Table& table, const std::map<std::string, int>& wanted,
                       const Context& context);

/// Throws `UsageError` if the table has any, and a part of this model cannot keep them.
void require_monotone(const Table& table, const std::string& description_json);

}  // namespace ordkit::lab

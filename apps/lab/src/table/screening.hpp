// Looks a table over for what cannot help a model, and for what would mislead its user.
#pragma once

#include <string>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// Drops constant and identifier-like features, with a note, and enforces the limits on width.
/// A column in `categorical` is never taken for an identifier.
void screen_features(Table& table, const std::vector<std::string>& categorical,
                     const Context& context);

/// Warns of levels with few rows or none, and of features that copy the target or count the rows.
void warn_of_pitfalls(const Table& table, const Context& context);

}  // namespace ordkit::lab

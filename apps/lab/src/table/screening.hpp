// Looks a table over for what cannot help a model, and for what would mislead its user.
#pragma once

#include <optional>
#include <string>

#include "ordkit/context.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// Runs every check on a feature of `table`: warns, throws, or gives a sentence on why to leave it
/// out. One that the user named is never taken for an identifier.
std::optional<std::string> screen_feature(const Column& column, bool is_named, const Table& table,
                                          const Context& context);

/// Warns of levels with few rows or none, and of weights that are far too small.
void screen_rows(const Table& table, const Context& context);

}  // namespace ordkit::lab

// Looks a table over for what cannot help a model, and for what would mislead its user.
#pragma once

#include <optional>
#include <string>

#include "ordkit/context.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// A feature of `table`.
struct Suspect {
  const Column& column;
  bool is_named;      ///< By the user, so it is never taken for an identifier.
  bool is_last_hope;  ///< Without it, the table would have no feature.
  const Table& table;
  bool is_wanted = false;  ///< By a model's formula.
};

/// Runs every check: warns, throws, or gives a sentence on why to leave the feature out.
std::optional<std::string> screen_feature(const Suspect& suspect, const Context& context);

void warn_of_thin_levels(const Table& table, const Context& context);

}  // namespace ordkit::lab

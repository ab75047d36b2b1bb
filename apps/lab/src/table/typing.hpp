// Settles what kind a feature is, whatever source it came from.
#pragma once

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// Numbers, times or categories, by what the cells spell. Throws at a stray cell among numbers or
/// times.
Column infer_kind(Column column, const Origin& origin, const ReadOptions& options,
                  const Context& context);

/// Each spelling is a category of its own.
Column declared_categories(Column column, const ReadOptions& options, const Context& context);

/// Numbers come first, by value, and then names, whatever their case.
void sort_categories(Categories& column);

}  // namespace ordkit::lab

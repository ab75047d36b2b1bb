// A column of one kind as numbers or categories. Text is read once for each distinct cell.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/lab/frame.hpp"
#include "text/interner.hpp"
#include "text/missing_markers.hpp"

namespace ordkit::lab {

/// Each distinct number or time is a category.
Categories as_categories(Column column);

/// Throws at the first cell that is infinite. Text is for `parse_numbers`.
Numbers as_numbers(Column column, const Origin& origin, const ReadOptions& options,
                   std::string_view remedy = {}, const NumberFormat* trained = nullptr);

/// Gives each category the name `rename(name)`. Those that get one name become one, and those that
/// get an empty name become missing.
template <class Rename>
void rename_categories(Categories& column, const Rename& rename) {
  Interner names;
  std::vector<Code> replacements;
  for (const std::string& name : column.names.entries()) {
    const std::string renamed = rename(name);
    replacements.push_back(renamed.empty() ? missing_code : names.code_of(renamed));
  }
  column.recode(replacements, Dictionary(std::move(names).release(), column.names.spelling()));
}

/// With accents composed, 3.0 written as 3, and no category that marks a missing value. `kept` is a
/// marker that stays a category.
Categories tidy_categories(Column column, const MissingMarkers& missing,
                           std::string_view kept = {});

/// The value that `by_category` has for each cell.
std::vector<double> spread_over_rows(const Categories& column,
                                     const std::vector<double>& by_category);

}  // namespace ordkit::lab

// Tells a column that only numbers the rows from one that measures something.
#pragma once

#include "ordkit/lab/column.hpp"

namespace ordkit::lab {

/// Where a file is sorted by level, or numbers were given out level by level, such a column
/// predicts its rows well, and new rows not at all.
bool numbers_the_rows(const Column& column);

}  // namespace ordkit::lab

// Reads a cost table: a row for each true level, and a column for each predicted level.
#pragma once

#include <filesystem>

#include "ordkit/lab/levels.hpp"
#include "ordkit/lab/read_options.hpp"
#include "ordkit/matrix.hpp"

namespace ordkit::lab {

/// Rows and columns are in level order, unless a first row or first column labels them.
Matrix read_costs(const std::filesystem::path& path, const Levels& levels,
                  const ReadOptions& options);

}  // namespace ordkit::lab

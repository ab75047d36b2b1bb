// Tells the system how the memory of long columns and matrices will be used.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace ordkit::lab {

/// In huge pages, if the cells are many: getting small ones would take longer than filling them.
void reserve_cells(std::vector<double>& cells, std::size_t count);

/// Gives back the whole pages among cells that nothing will read again.
void discard_cells(std::span<const double> cells);

}  // namespace ordkit::lab

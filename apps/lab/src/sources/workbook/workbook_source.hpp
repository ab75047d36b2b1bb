// A table on a sheet of an xlsx workbook.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/input.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

/// The sheet that the options name, or else the first whose header has the most `expected` names.
std::unique_ptr<Source> open_workbook(Input input, const ReadOptions& options,
                                      const std::vector<std::string>& expected,
                                      const Context& context);

}  // namespace ordkit::lab

// Format 1 gave every component indicators in place of categories. Such a model migrates to one
// with a schema, behind an adapter that makes the same indicators.
#pragma once

#include <string>
#include <string_view>

namespace ordkit::lab {

/// From the contents of a file in format 1 to those of format 2.
std::string migrate_format_1(std::string_view contents);

}  // namespace ordkit::lab

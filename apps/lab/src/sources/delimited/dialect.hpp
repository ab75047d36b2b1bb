// Finds the delimiter under which a text file's start looks most like a table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/delimited/text_file.hpp"
#include "sources/grid/layout.hpp"

namespace ordkit::lab {

struct Dialect {
  char delimiter = ',';
  Layout layout{};
};

/// `expected` are names that the header should hold.
Dialect find_dialect(const Chunk& start, const std::vector<std::string>& expected,
                     std::string_view source);

/// False if the text is no more than a title, so that the header is still to come.
bool may_hold_header(const Chunk& start, const std::vector<std::string>& expected);

}  // namespace ordkit::lab

// Finds a table's delimiter and its header, below any title.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sources/delimited/records.hpp"

namespace ordkit::lab {

struct Layout {
  char delimiter = ',';
  std::size_t header_line = 0;
  std::vector<std::string> names{};  ///< Empty for a column without a name.
  std::size_t widest = 0;            ///< More than the names if rows end with a separator.

  /// A name stands above a number, so no row of data can equal the header.
  bool header_is_no_row = false;

  /// As in files that were joined end to end.
  [[nodiscard]] bool repeats_header(const Record& record) const;
  /// Throws unless the record has a cell for each name, and nothing beyond.
  void check(const Record& record, std::string_view source) const;
};

/// `expected` are names that the header should hold: they tell it from a title or a row of data.
Layout find_layout(const Chunk& start, const std::vector<std::string>& expected,
                   std::string_view source);

/// False if the text is no more than a title, so that the header is still to come.
bool may_hold_header(const Chunk& start, const std::vector<std::string>& expected);

}  // namespace ordkit::lab

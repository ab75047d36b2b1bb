// Which records of a grid are its table's rows, and what their columns are called.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"
#include "sources/grid/record.hpp"

namespace ordkit::lab {

struct Layout {
  std::size_t header_line = 0;
  std::vector<std::size_t> further_header_lines{};
  std::size_t first_comment = 0;     ///< Its line, or 0 while none has been met.
  std::vector<std::string> names{};  ///< Empty for a column without a name.
  std::size_t widest = 0;            ///< More than the names if rows end with a separator.

  /// A name stands above a number, so no row of data can equal the header.
  bool header_is_no_row = false;

  /// A title, a header, or the header again, as in files that were joined end to end.
  [[nodiscard]] bool is_heading(const Record& record) const;
  /// It starts with #, and could not be a row that does.
  [[nodiscard]] bool is_comment(const Record& record) const;
  /// Throws unless the record has a cell for each name, and nothing beyond.
  void check(const Record& record, std::string_view source) const;

  /// Notes what was skipped, other than a title.
  void tell(const Origin& origin, const Context& context) const;
};

}  // namespace ordkit::lab

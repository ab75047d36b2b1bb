#include "sources/grid/layout.hpp"

#include <algorithm>
#include <cctype>

#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

bool Layout::is_heading(const Record& record) const {
  if (record.line <= (further_header_lines.empty() ? header_line : further_header_lines.back())) {
    return true;
  }
  const auto is_named = [](std::string_view cell, const std::string& name) {
    if (cell.starts_with(byte_order_mark)) cell.remove_prefix(byte_order_mark.size());
    return name.empty() || cell == name;
  };
  return header_is_no_row && record.cells.size() >= names.size() &&
         std::ranges::equal(record.cells.first(names.size()), names, is_named);
}

bool Layout::is_comment(const Record& record) const {
  const std::string_view first = record.cells[0];
  if (!first.starts_with('#')) return false;
  // Such as #12 or #N/A.
  const std::string_view rest = trim(first.substr(1));
  const bool is_value = !rest.empty() && (std::isdigit(static_cast<unsigned char>(first[1])) != 0 ||
                                          rest == "N/A" || is_number(rest));
  if (is_value) return false;
  if (record.cells.size() < names.size() ||
      (record.cells.size() > names.size() + 1 && !record.cells.back().empty())) {
    return true;
  }
  return names.size() > 1 && std::ranges::all_of(record.cells.subspan(1), &std::string_view::empty);
}

void Layout::tell(const Origin& origin, const Context& context) const {
  if (first_comment != 0) {
    context.note(concat(origin.source, ", ", origin.unit, " ", first_comment,
                        ": comments that start with # are skipped"));
  }
  if (further_header_lines.empty()) return;
  const bool is_one = further_header_lines.size() == 1;
  context.note(concat(origin.source, ", ", origin.unit, is_one ? " " : "s ",
                      join(further_header_lines), ": skipped, as ",
                      is_one ? "a further header" : "further headers"));
}

void Layout::check(const Record& record, std::string_view source) const {
  const auto cells = record.cells;
  if (cells.size() >= names.size() && cells.size() <= widest &&
      std::ranges::all_of(cells.subspan(names.size()), &std::string_view::empty)) {
    return;
  }
  const std::string found =
      concat(source, ", line ", record.line, ": the row has ", plural(cells.size(), "cell"),
             " but the header names ", plural(names.size(), "column"));
  if (cells.size() < names.size()) {
    throw Error(found, "; it ends at ", quote(cells.back()), ", before ",
                quote(names[cells.size()]), ". Add the missing cells, even if they are empty");
  }
  throw Error(
      found, "; ", quote(cells[names.size()]),
      " has no column. Put quotes around a cell that holds the separator, or name the column");
}

}  // namespace ordkit::lab

#include "frame/column_finder.hpp"

#include <algorithm>

#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

ColumnFinder::ColumnFinder(std::vector<std::string> names, std::string source)
    : names_(std::move(names)), source_(std::move(source)) {
  for (std::size_t j = 0; j < names_.size(); ++j) {
    if (!names_[j].empty()) keys_.emplace_back(fold_case(names_[j]), j);
  }
  std::ranges::sort(keys_);
}

std::vector<std::size_t> ColumnFinder::find_all(std::string_view name) const {
  std::vector<std::size_t> columns;
  for (const auto& [key, column] :
       std::ranges::equal_range(keys_, fold_case(name), {}, &decltype(keys_)::value_type::first)) {
    columns.push_back(column);
  }
  return columns;
}

std::optional<std::size_t> ColumnFinder::find(std::string_view name) const {
  const std::vector<std::size_t> found = find_all(name);
  if (found.size() > 1) {
    throw Error(source_, ": columns ", found[0] + 1, " and ", found[1] + 1, " are both named ",
                quote(names_[found[0]]), "; rename one");
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<std::size_t> ColumnFinder::all_named(std::string_view name) const {
  std::vector<std::size_t> found = find_all(name);
  if (found.empty()) found.push_back(named(name));
  return found;
}

std::size_t ColumnFinder::named(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  std::vector<std::string> valid = names_;
  std::erase(valid, "");
  if (!valid.empty() && std::ranges::all_of(valid, is_number)) {
    throw UsageError(source_, ": no column is named ", quote(name),
                     ", and the names are all numbers; does the file lack a header?");
  }
  throw UsageError(source_, ": ", unknown_name("column", name, valid));
}

std::vector<std::size_t> ColumnFinder::needed(const std::vector<std::string>& names) const {
  std::vector<std::size_t> found;
  std::vector<std::string> absent;
  for (const std::string& name : names) {
    if (const auto index = find(name)) {
      found.push_back(*index);
    } else {
      absent.push_back(name);
    }
  }
  if (absent.empty()) return found;
  std::vector<std::string> spare = names_;
  for (const std::size_t index : found) spare[index].clear();
  std::erase(spare, "");
  throw Error(source_, " lacks the column", absent.size() > 1 ? "s " : " ", list_some(absent),
              ", which the model needs; add or rename a column (empty cells count as missing), or "
              "fit again with --ignore",
              spare.empty() ? "" : ". Unused there: " + list_some(spare));
}

}  // namespace ordkit::lab

#include "ordkit/lab/frame.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

void drop_unused_words(Frame& frame, std::size_t column) {
  const std::vector<std::string> before = std::exchange(frame.columns[column].words, {});
  std::vector<std::string>& words = frame.columns[column].words;
  std::vector<double> codes(before.size(), -1);
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    double& cell = frame.cells(row, column);
    if (std::isnan(cell)) continue;
    const auto word = static_cast<std::size_t>(cell);
    if (codes[word] < 0) {
      codes[word] = static_cast<double>(words.size());
      words.push_back(before[word]);
    }
    cell = codes[word];
  }
}

}  // namespace

Frame Frame::from_rows(const std::vector<std::string>& names,
                       const std::vector<std::vector<Value>>& rows) {
  Frame frame{.cells = Matrix(rows.size(), names.size(), std::numeric_limits<double>::quiet_NaN())};
  for (const auto& row : rows) {
    if (row.size() != names.size()) {
      throw Error("a row has ", row.size(), " values for ", names.size(), " columns");
    }
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    const auto is_word = [&](const auto& row) {
      return std::holds_alternative<std::string>(row[j]);
    };
    Column column{.name = names[j], .is_text = std::ranges::any_of(rows, is_word)};
    std::map<std::string, std::size_t> codes;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto* number = std::get_if<double>(&rows[i][j]);
      if (number != nullptr && (!column.is_text || std::isnan(*number))) {
        frame.cells(i, j) = *number;
      } else if (number != nullptr || is_word(rows[i])) {
        const std::string word =
            number != nullptr ? to_text(*number) : std::get<std::string>(rows[i][j]);
        const auto [entry, added] = codes.try_emplace(word, codes.size());
        if (added) column.words.push_back(word);
        frame.cells(i, j) = static_cast<double>(entry->second);
      }
    }
    frame.columns.push_back(std::move(column));
  }
  return frame;
}

std::vector<std::string> names_of(const std::vector<Column>& columns) {
  std::vector<std::string> found(columns.size());
  std::ranges::transform(columns, found.begin(), &Column::name);
  return found;
}

std::string Frame::text(std::size_t row, std::size_t column) const {
  const double cell = cells(row, column);
  if (std::isnan(cell)) return {};
  return columns[column].is_text ? columns[column].words[static_cast<std::size_t>(cell)]
                                 : to_text(cell);
}

std::string Frame::where(std::size_t row, std::size_t column) const {
  return lines.empty() ? concat(source, ", row ", row + 1, ", column ", quote(columns[column].name))
                       : place(source, lines[row], columns[column].name);
}

Frame Frame::one_column(std::size_t column) const {
  Frame copy{
      .columns = {columns[column]}, .cells = Matrix(rows(), 1), .source = source, .lines = lines};
  for (std::size_t row = 0; row < rows(); ++row) copy.cells(row, 0) = cells(row, column);
  return copy;
}

void Frame::make_text(std::size_t column) {
  if (std::exchange(columns[column].is_text, true)) return;
  std::map<double, std::size_t> codes;
  for (std::size_t row = 0; row < rows(); ++row) {
    double& cell = cells(row, column);
    if (std::isnan(cell)) continue;
    const auto [entry, added] = codes.try_emplace(cell, codes.size());
    if (added) columns[column].words.push_back(to_text(cell));
    cell = static_cast<double>(entry->second);
  }
}

void Frame::keep(std::span<const std::size_t> kept_rows,
                 std::span<const std::size_t> kept_columns) {
  const std::size_t width = cells.columns();
  std::vector<double> values = std::move(cells).release();
  std::size_t next = 0;
  for (const std::size_t i : kept_rows) {
    for (const std::size_t j : kept_columns) values[next++] = values[i * width + j];
  }
  values.resize(next);
  cells = Matrix(kept_rows.size(), kept_columns.size(), std::move(values));

  std::vector<Column> kept;
  for (const std::size_t j : kept_columns) kept.push_back(std::move(columns[j]));
  columns = std::move(kept);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j].is_text) drop_unused_words(*this, j);
  }
  if (lines.empty()) return;
  for (std::size_t i = 0; i < kept_rows.size(); ++i) lines[i] = lines[kept_rows[i]];
  lines.resize(kept_rows.size());
}

ColumnFinder::ColumnFinder(std::vector<std::string> names, std::string source)
    : names_(std::move(names)), source_(std::move(source)) {
  for (std::size_t j = 0; j < names_.size(); ++j) {
    if (!names_[j].empty()) keys_.emplace_back(fold_case(names_[j]), j);
  }
  std::ranges::sort(keys_);
  const auto twin = std::ranges::adjacent_find(keys_, {}, &decltype(keys_)::value_type::first);
  if (twin != keys_.end()) {
    throw Error(source_, ": columns ", twin[0].second + 1, " and ", twin[1].second + 1,
                " are both named ", quote(names_[twin->second]), "; rename one");
  }
}

std::optional<std::size_t> ColumnFinder::find(std::string_view name) const {
  const std::string key = fold_case(name);
  const auto found = std::ranges::lower_bound(keys_, key, {}, &decltype(keys_)::value_type::first);
  if (found == keys_.end() || found->first != key) return std::nullopt;
  return found->second;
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
              ", which the model needs; add or rename a column (empty cells count as missing)",
              spare.empty() ? "" : ". Unused there: " + list_some(spare));
}

std::vector<std::size_t> all_rows(std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), std::size_t{0});
  return rows;
}

}  // namespace ordkit::lab

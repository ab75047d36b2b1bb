#include "sources/grid/header_search.hpp"

#include <algorithm>
#include <cctype>

#include "text/cells.hpp"
#include "text/dates.hpp"
#include "text/missing_markers.hpp"
#include "text/quantities.hpp"

namespace ordkit::lab {
namespace {

using Sampled = HeaderSearch::Sampled;
using Sample = std::span<const Sampled>;

/// What pandas and readr call a column that had no name.
bool is_placeholder(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return stem.size() < name.size() && (stem == "Unnamed: " || stem == "...");
}

/// R's write.table numbers the rows, and leaves that column out of the header.
bool has_row_names(Sample records) {
  if (records.size() <= 3) return false;  // A row or two may just be ragged.
  for (std::size_t i = 1; i < records.size(); ++i) {
    const std::vector<std::string>& cells = records[i].cells;
    if (cells.size() != records[0].cells.size() + 1 || cells[0] != to_text(i)) return false;
  }
  return std::any_of(records.begin() + 1, records.end(),
                     [](const Sampled& record) { return !record.cells.back().empty(); });
}

bool has_name_above_number(const std::vector<std::string>& names, Sample records) {
  for (std::size_t j = 0; j < names.size(); ++j) {
    const auto has_number = [&](const Sampled& record) {
      return j < record.cells.size() && parse_number(record.cells[j]);
    };
    if (!names[j].empty() && !parse_number(names[j]) && std::ranges::any_of(records, has_number)) {
      return true;
    }
  }
  return false;
}

/// Such as a survey's questions, or units. It has no figure, and no value that its column has
/// again. And in two columns or more, it has words above figures, or a question above a few values
/// that repeat.
bool is_further_header(const Sampled& record, Sample rows) {
  static const MissingMarkers missing({}, {});
  static const MissingMarkers absent({.missing = {{"unknown", "missing", "none", "refused",
                                                   "not known", "not recorded", "n.a.", "n.d."}}},
                                     {});
  const auto is_figure = [](const std::string& cell) {
    return split_quantity(cell) || is_date(cell);
  };
  const auto is_wordy = [](unsigned char byte) {
    return std::isalpha(byte) != 0 || byte == '%' || byte > 127;
  };
  std::size_t out_of_place = 0;
  for (std::size_t j = 0; j < record.cells.size(); ++j) {
    const std::string& cell = record.cells[j];
    if (missing.has_among_numbers(cell) || absent.has(cell)) continue;
    if (is_figure(cell)) return false;
    std::vector<std::string> below;
    for (const Sampled& row : rows) {
      if (j < row.cells.size() && !missing.has_among_numbers(row.cells[j])) {
        below.push_back(fold_case(row.cells[j]));
      }
    }
    const std::set distinct(below.begin(), below.end());
    if (distinct.contains(fold_case(cell))) return false;
    const bool is_question =
        cell.ends_with('?') || cell.ends_with("Response") || cell.ends_with('}');
    const bool is_regular = (is_question && 5 * distinct.size() <= below.size()) ||
                            std::ranges::all_of(distinct, is_figure);
    out_of_place += !below.empty() && is_regular && std::ranges::any_of(cell, is_wordy) ? 1 : 0;
  }
  return out_of_place >= 2;
}

std::vector<std::size_t> further_header_lines(Sample below_header) {
  constexpr std::size_t most = 4;
  for (std::size_t count = std::min(most, below_header.size()); count > 0; --count) {
    std::vector<std::size_t> lines;
    for (const Sampled& record : below_header.first(count)) {
      if (!is_further_header(record, below_header.subspan(count))) break;
      lines.push_back(record.line);
    }
    if (lines.size() == count) return lines;
  }
  return {};
}

}  // namespace

HeaderSearch::HeaderSearch(const std::vector<std::string>& expected) {
  for (const std::string& name : expected) expected_.insert(fold_case(name));
  expected_.erase("");
}

bool HeaderSearch::add(const Record& record) {
  constexpr std::size_t most_comments = 1'000;
  Sampled& sampled = records_.emplace_back(
      Sampled{.line = record.line, .starts_with_hash = record.cells[0].starts_with('#')});
  std::set<std::string> found;
  for (const std::string_view cell : record.cells) {
    sampled.cells.push_back(compose(cell));
    if (std::string key = fold_case(cell); expected_.contains(key)) found.insert(std::move(key));
    sampled.words += cell.empty() || parse_number(cell) ? 0 : 1;
  }
  sampled.expected_names = found.size();
  if (sampled.starts_with_hash && leading_comments_ + 1 == records_.size() &&
      leading_comments_ < most_comments) {
    ++leading_comments_;
  }
  return records_.size() < enough_records + leading_comments_;
}

/// From the first record that has the expected names, and is no mere title or comment.
std::span<const Sampled> HeaderSearch::table() const {
  if (records_.empty()) return {};
  const std::size_t expected =
      std::ranges::max_element(records_, {}, &Sampled::expected_names)->expected_names;
  // The last of the leading comments is the header, if what follows cannot be.
  const Sample rest = Sample(records_).subspan(leading_comments_);
  if (leading_comments_ > 0) {
    const Sampled& last = records_[leading_comments_ - 1];
    const bool rest_is_rows = rest.empty() || rest[0].expected_names < expected ||
                              std::ranges::any_of(rest[0].cells, is_number);
    const bool names_a_column = last.cells[0] == "#" && last.words > 1;
    if (rest.empty() || (last.expected_names == expected && (names_a_column || rest_is_rows))) {
      return Sample(records_).subspan(leading_comments_ - 1);
    }
  }
  const std::size_t names = std::ranges::max_element(rest, {}, &Sampled::words)->words;
  const auto suitability = [&](const Sampled& record) {
    return std::pair(record.expected_names, 2 * record.words > names);
  };
  return {std::ranges::max_element(rest, {}, suitability), rest.end()};
}

std::size_t HeaderSearch::header_width() const {
  return records_.empty() ? 0 : table().front().cells.size();
}

HeaderSearch::Merit HeaderSearch::merit() const {
  const Sample records = table();
  if (records.empty()) return {};
  const auto width = [](const Sampled& record) { return record.cells.size(); };
  return {records[0].expected_names, width(records[0]) > 1,
          static_cast<std::size_t>(std::ranges::count(records, width(records[0]), width))};
}

Layout HeaderSearch::layout() const {
  const Sample all = table();
  Layout layout{.header_line = all[0].line, .names = all[0].cells};
  if (records_[0].starts_with_hash && records_[0].line < layout.header_line) {
    layout.first_comment = records_[0].line;
  }
  std::vector<Sampled> records{all[0]};
  std::ranges::copy_if(all.subspan(1), std::back_inserter(records), [&](const Sampled& record) {
    const std::vector<std::string_view> cells(record.cells.begin(), record.cells.end());
    return !layout.is_comment({.cells = cells});
  });

  if (has_row_names(records)) layout.names.emplace(layout.names.begin());
  // Rows that are still to come may end with a separator.
  layout.widest = std::max(layout.names.size(),
                           records.size() > 1 ? records[1].cells.size() : layout.names.size() + 1);
  while (!layout.names.empty() && layout.names.back().empty()) layout.names.pop_back();
  std::ranges::replace_if(layout.names, is_placeholder, "");
  layout.header_is_no_row = records.size() == 1 || has_name_above_number(layout.names, records);
  layout.further_header_lines = further_header_lines(Sample(records).subspan(1));
  return layout;
}

}  // namespace ordkit::lab

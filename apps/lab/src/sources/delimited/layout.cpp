#include "sources/delimited/layout.hpp"

#include <algorithm>
#include <exception>
#include <set>
#include <tuple>

#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t sample_records = 60;

struct Sampled {
  std::size_t line = 0;
  std::vector<std::string> cells{};
  std::size_t expected = 0;  ///< Cells that are expected names.
  std::size_t names = 0;     ///< Cells that could be names at all.
};

/// The start of the file as one delimiter would divide it.
struct Reading {
  char delimiter = ',';
  std::vector<Sampled> records{};  ///< From the header on.
  std::exception_ptr failure{};

  [[nodiscard]] auto merit() const {
    if (records.empty()) return std::tuple(std::size_t{0}, false, std::ptrdiff_t{0});
    const Sampled& header = records.front();
    const auto agreeing = std::ranges::count(
        records, header.cells.size(), [](const Sampled& record) { return record.cells.size(); });
    return std::tuple(header.expected, header.cells.size() > 1, agreeing);
  }
};

/// Drops what stands above the first record that has the expected names and is no mere title.
void skip_to_header(std::vector<Sampled>& records) {
  if (records.empty()) return;
  const std::size_t expected = std::ranges::max(records, {}, &Sampled::expected).expected;
  const std::size_t names = std::ranges::max(records, {}, &Sampled::names).names;
  auto header = std::ranges::find_if(records, [&](const Sampled& record) {
    return record.expected == expected && 2 * record.names > names;
  });
  if (header == records.end()) header = std::ranges::find(records, expected, &Sampled::expected);
  records.erase(records.begin(), header);
}

Reading read_with(char delimiter, const Chunk& start, const std::set<std::string>& expected,
                  std::string_view source) {
  Reading reading{.delimiter = delimiter};
  const auto take = [&](const Record& record) {
    Sampled& sampled = reading.records.emplace_back(Sampled{.line = record.line});
    std::set<std::string> found;
    for (const std::string_view cell : record.cells) {
      sampled.cells.push_back(compose(cell));
      if (std::string key = fold_case(cell); expected.contains(key)) found.insert(std::move(key));
      sampled.names += cell.empty() || parse_number(cell) ? 0 : 1;
    }
    sampled.expected = found.size();
    return reading.records.size() < sample_records;
  };
  try {
    const auto open = parse_records(start, delimiter, source, take);
    if (open && reading.records.empty()) refuse_open_quote(source, *open);
  } catch (const Error&) {
    reading.failure = std::current_exception();
  }
  skip_to_header(reading.records);
  return reading;
}

/// Excel's first line "sep=;" settles the delimiter.
std::string delimiters_to_try(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  const bool declared = text.size() > 5 && (text.starts_with("sep=") || text.starts_with("SEP="));
  return declared ? std::string(1, text[4]) : "\t;,|";
}

std::vector<Reading> read_every_way(const Chunk& start, const std::vector<std::string>& expected,
                                    std::string_view source) {
  std::set<std::string> keys;
  for (const std::string& name : expected) keys.insert(fold_case(name));
  keys.erase("");
  std::vector<Reading> readings;
  for (const char delimiter : delimiters_to_try(start.text)) {
    readings.push_back(read_with(delimiter, start, keys, source));
  }
  return readings;
}

/// What pandas and readr call a column that had no name.
bool is_placeholder(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return stem.size() < name.size() && (stem == "Unnamed: " || stem == "...");
}

/// R's write.table numbers the rows, and leaves that column out of the header.
bool has_row_names(const std::vector<Sampled>& records) {
  if (records.size() <= 3) return false;  // A row or two may just be ragged.
  for (std::size_t i = 1; i < records.size(); ++i) {
    const std::vector<std::string>& cells = records[i].cells;
    if (cells.size() != records[0].cells.size() + 1 || cells[0] != to_text(i)) return false;
  }
  return std::any_of(records.begin() + 1, records.end(),
                     [](const Sampled& record) { return !record.cells.back().empty(); });
}

bool has_name_above_number(const std::vector<std::string>& names,
                           const std::vector<Sampled>& records) {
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

}  // namespace

bool may_hold_header(const Chunk& start, const std::vector<std::string>& expected) {
  return start.lines >= sample_records ||
         std::ranges::any_of(read_every_way(start, expected, {}), [&](const Reading& reading) {
           return !reading.records.empty() &&
                  (reading.records[0].expected > 0 ||
                   reading.records[0].cells.size() >= std::max<std::size_t>(expected.size(), 2));
         });
}

Layout find_layout(const Chunk& start, const std::vector<std::string>& expected,
                   std::string_view source) {
  const std::vector<Reading> readings = read_every_way(start, expected, source);
  const Reading& best = *std::ranges::max_element(readings, {}, &Reading::merit);

  // Without the expected names, a reading that broke off is the likelier story.
  if (best.records.empty() || best.records.front().expected == 0) {
    for (const Reading& reading : readings) {
      if (reading.failure && reading.records.empty()) std::rethrow_exception(reading.failure);
    }
  }
  if (best.records.empty()) throw Error(source, " is empty");

  Layout layout{.delimiter = best.delimiter,
                .header_line = best.records[0].line,
                .names = best.records[0].cells};
  if (has_row_names(best.records)) layout.names.emplace(layout.names.begin());
  // Rows that are still to come may end with a separator.
  layout.widest =
      std::max(layout.names.size(),
               best.records.size() > 1 ? best.records[1].cells.size() : layout.names.size() + 1);
  while (!layout.names.empty() && layout.names.back().empty()) layout.names.pop_back();
  std::ranges::replace_if(layout.names, is_placeholder, "");
  layout.header_is_no_row =
      best.records.size() == 1 || has_name_above_number(layout.names, best.records);
  return layout;
}

bool Layout::repeats_header(const Record& record) const {
  const auto is_named = [](std::string_view cell, const std::string& name) {
    if (cell.starts_with(byte_order_mark)) cell.remove_prefix(byte_order_mark.size());
    return name.empty() || cell == name;
  };
  return header_is_no_row && record.cells.size() >= names.size() &&
         std::ranges::equal(record.cells.first(names.size()), names, is_named);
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

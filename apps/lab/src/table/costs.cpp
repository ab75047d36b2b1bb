#include "table/costs.hpp"

#include <algorithm>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/frame.hpp"
#include "sources/delimited/records.hpp"
#include "sources/formats.hpp"
#include "text/cells.hpp"
#include "text/decimal_marks.hpp"

namespace ordkit::lab {
namespace {

struct Line {
  std::size_t number;
  std::vector<std::string> cells;
};

/// Stops soon after more than `most` lines.
std::vector<Line> read_lines(TextFile& source, std::size_t most, char& delimiter) {
  std::vector<Line> lines;
  for (auto chunk = source.next(); chunk && lines.size() <= most; chunk = source.next()) {
    if (lines.empty()) {
      const std::size_t first = chunk->text.find_first_of(";\t");
      delimiter = first == std::string::npos ? ',' : chunk->text[first];
    }
    const auto open = parse_records(*chunk, delimiter, source.name(), [&](const Record& record) {
      std::vector<std::string> cells(record.cells.begin(), record.cells.end());
      while (!cells.empty() && cells.back().empty()) cells.pop_back();
      if (!cells.empty() && !cells[0].starts_with("sep=")) {
        lines.push_back({record.line, std::move(cells)});
      }
      return lines.size() <= most;
    });
    if (open) refuse_open_quote(source.name(), *open);
  }
  return lines;
}

/// The level that each label names. Every level must be there once.
std::vector<std::size_t> order_of(const std::vector<std::string>& labels, const Levels& levels,
                                  const std::string& source) {
  const Dictionary matcher(levels.labels, Spelling::any_case);
  std::vector<std::size_t> order;
  for (const std::string& label : labels) {
    const auto level = matcher.find(label);
    if (!level || std::ranges::count(order, *level) > 0) {
      throw Error(source, ": the label ", quote(label), level ? " stands twice" : " is not a level",
                  "; the levels are ", list_some(levels.labels, 30));
    }
    order.push_back(*level);
  }
  return order;
}

}  // namespace

Matrix read_costs(const std::filesystem::path& path, const Levels& levels,
                  const ReadOptions& options) {
  const std::size_t count = levels.size();
  Input input(path);
  if (format_of(input, options.encoding) != Format::text) {
    throw Error(input.name(), " is not a text file; save the costs as CSV");
  }
  TextFile source(std::move(input), options.encoding);
  char delimiter = ',';
  std::vector<Line> lines = read_lines(source, count + 1, delimiter);
  const auto refuse_shape = [&] {
    return Error(source.name(), ": the costs must be ", count, " rows of ", count,
                 " numbers, true level by predicted level, with or without labels; the levels are ",
                 list_some(levels.labels, 30));
  };

  std::vector<std::size_t> column_order = all_rows(count);
  if (lines.size() == count + 1) {
    std::vector<std::string> header = std::move(lines.front().cells);
    lines.erase(lines.begin());
    if (header.size() == count + 1) header.erase(header.begin());
    if (header.size() != count) throw refuse_shape();
    column_order = order_of(header, levels, source.name());
  }
  if (lines.size() != count || lines.front().cells.front().empty()) throw refuse_shape();

  const std::size_t width = lines.front().cells.size();
  std::vector<std::string> row_labels;
  for (const Line& line : lines) {
    if (line.cells.size() != width || width < count || width > count + 1) throw refuse_shape();
    row_labels.push_back(line.cells.front());
  }
  const auto row_order = width > count ? order_of(row_labels, levels, source.name()) : column_order;

  Matrix costs(count, count);
  DecimalMarks marks;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      const std::string& cell = lines[i].cells[width - count + j];
      const std::string& label = levels.labels[column_order[j]];
      const auto number = parse_number(cell, options.decimal);
      if (!number || number->value < 0 || number->value > 1e100) {
        throw Error(place(source.name(), lines[i].number, label), ": ", quote(cell),
                    " is not a cost; write a number of 0 or more");
      }
      if (number->mark != '\0') marks.see(number->mark, cell, lines[i].number, label);
      costs(row_order[i], column_order[j]) = number->value;
    }
  }
  if (options.decimal == DecimalMark::detect) {
    marks.check(source.name(), usual_decimal_mark(options.decimal, delimiter));
  }
  return costs;
}

}  // namespace ordkit::lab

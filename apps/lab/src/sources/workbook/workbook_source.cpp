#include "sources/workbook/workbook_source.hpp"

#include <algorithm>
#include <limits>

#include "ordkit/host/usage_error.hpp"
#include "sources/grid/frame_builder.hpp"
#include "sources/grid/header_search.hpp"
#include "sources/workbook/sheet_rows.hpp"

namespace ordkit::lab {
namespace {

using Sheet = Workbook::Sheet;

/// Cut or filled to that width. What stands beside a table, under no name, is no part of it.
std::vector<std::string_view> cells_of(const SheetRow& row, std::size_t width) {
  std::vector<std::string_view> cells(width);
  for (std::size_t j = 0; j < std::min(width, row.cells.size()); ++j) cells[j] = trim(row.cells[j]);
  return cells;
}

bool is_blank(std::span<const std::string_view> cells) {
  return std::ranges::all_of(cells, &std::string_view::empty);
}

HeaderSearch search_header(SheetRows& rows, const std::vector<std::string>& expected) {
  std::size_t width = 1;
  for (std::size_t i = 0; i < HeaderSearch::enough_records && rows.peek(i) != nullptr; ++i) {
    width = std::max(width, rows.peek(i)->cells.size());
  }
  HeaderSearch search(expected);
  for (std::size_t i = 0; const SheetRow* row = rows.peek(i); ++i) {
    const auto cells = cells_of(*row, std::max(width, row->cells.size()));
    if (!search.add({.line = row->number, .cells = cells})) break;
  }
  return search;
}

const Sheet& choose_sheet(Workbook& workbook, const std::string& wanted,
                          const std::vector<std::string>& expected, const Context& context) {
  const std::vector<Sheet>& sheets = workbook.sheets();
  const std::string& file = workbook.package().name();
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets) {
    if (!wanted.empty() && fold_case(sheet.name) == fold_case(wanted)) return sheet;
    names.push_back(sheet.name);
  }
  if (!wanted.empty()) throw UsageError(file, ": ", unknown_name("sheet", wanted, names));
  if (sheets.size() == 1) return sheets.front();

  std::vector<std::tuple<bool, std::size_t, bool>> merits;
  for (const Sheet& sheet : sheets) {
    SheetRows rows(workbook, sheet, '.');
    const HeaderSearch search = search_header(rows, expected);
    // A sheet that describes the columns names them too, but has no numbers beneath.
    const bool has_rows = search.merit().rows_as_wide > 1;
    merits.emplace_back(has_rows && !sheet.is_hidden, search.merit().expected_names,
                        has_rows && search.layout().header_is_no_row);
    context.check_cancelled();
  }
  const auto best = std::ranges::max_element(merits);
  const Sheet& chosen = sheets[static_cast<std::size_t>(best - merits.begin())];
  const std::string choice = concat(file, " has the sheets ", list_some(names), ", and ",
                                    quote(chosen.name), " is read; --sheet names another");
  std::ranges::count(merits, *best) > 1 ? context.warn(choice) : context.note(choice);
  return chosen;
}

class WorkbookSource final : public Source {
public:
  WorkbookSource(Input input, const ReadOptions& options, const std::vector<std::string>& expected,
                 const Context& context)
      : options_(options),
        missing_(options, {}),
        rules_{options.decimal, usual_decimal_mark(options.decimal, ','), &missing_,
               /*stores_numbers=*/true},
        workbook_(std::move(input), context),
        sheet_(choose_sheet(workbook_, options.sheet, expected, context)),
        name_(workbook_.package().name() +
              (workbook_.sheets().size() > 1 ? ", sheet " + quote(sheet_.name) : "")),
        rows_(workbook_, sheet_, rules_.usual_mark, {workbook_, sheet_, context}),
        layout_(find_layout(expected)),
        finder_(layout_.names, concat(name_, ", row ", layout_.header_line)) {}

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const ColumnFinder& columns() const override { return finder_; }
  [[nodiscard]] const ReadOptions& options() const override { return options_; }

  Frame read_all(std::span<const Request> requests, const Context& context) override {
    return read(requests, std::numeric_limits<std::size_t>::max(), context);
  }

  std::optional<Frame> read_some(std::span<const Request> requests,
                                 const Context& context) override {
    constexpr std::size_t cells_at_once = 1U << 20U;
    Frame batch = read(requests, 1 + cells_at_once / (requests.size() + 1), context);
    return batch.origin.lines.empty() ? std::nullopt : std::optional(std::move(batch));
  }

  [[nodiscard]] std::optional<std::size_t> first_empty_row() const override {
    return first_empty_row_;
  }

private:
  Layout find_layout(const std::vector<std::string>& expected) {
    const HeaderSearch search = search_header(rows_, expected);
    Layout layout = search.header_width() > 0 ? search.layout() : Layout{};
    if (layout.names.empty()) throw Error(name_, " is empty");
    if (layout.names.size() > max_columns) {
      throw Error(name_, ": a table may have at most ", max_columns, " columns");
    }
    return layout;
  }

  Frame read(std::span<const Request> requests, std::size_t most_rows, const Context& context) {
    FrameBuilder builder(requests, layout_.names, rules_);
    for (; builder.rows() < most_rows && rows_.peek() != nullptr; rows_.pop()) {
      add(*rows_.peek(), requests, builder);
      context.check_cancelled();
    }
    if (last_row_ == 0) {
      throw Error(name_, " has no rows below its header on row ", layout_.header_line);
    }
    Frame frame = std::move(builder).finish({.source = name_}, marks_);
    layout_.tell(frame.origin, context);
    return frame;
  }

  void add(const SheetRow& row, std::span<const Request> requests, FrameBuilder& builder) {
    const std::vector<std::string_view> cells = cells_of(row, layout_.names.size());
    workbook_.package().count_unpacked((cells.size() - std::min(cells.size(), row.cells.size())) *
                                       sizeof(double));
    const Record record{.line = row.number, .cells = cells};
    if (layout_.is_heading(record)) return;
    for (const std::size_t column : row.never_computed) {
      if (std::ranges::count(requests, column, &Request::column) == 0) continue;
      throw Error(place(name_, row.number, layout_.names[column], "row"),
                  ": its formula has no stored value; recalculate the workbook in a spreadsheet, "
                  "and save it");
    }
    if (is_blank(cells)) return;
    const bool is_comment = layout_.is_comment(record);
    if (is_comment && layout_.first_comment == 0) layout_.first_comment = row.number;
    if (is_comment) return;
    if (!first_empty_row_ && last_row_ != 0 && row.number > last_row_ + 1) {
      first_empty_row_ = last_row_ + 1;
    }
    last_row_ = row.number;
    builder.add(record);
  }

  ReadOptions options_;
  MissingMarkers missing_;
  CellRules rules_;
  Workbook workbook_;
  const Sheet& sheet_;
  std::string name_;
  SheetRows rows_;
  Layout layout_;
  ColumnFinder finder_;
  DecimalMarks marks_;
  std::size_t last_row_ = 0;
  std::optional<std::size_t> first_empty_row_;
};

}  // namespace

std::unique_ptr<Source> open_workbook(Input input, const ReadOptions& options,
                                      const std::vector<std::string>& expected,
                                      const Context& context) {
  return std::make_unique<WorkbookSource>(std::move(input), options, expected, context);
}

}  // namespace ordkit::lab

#include "model/saved_columns.hpp"

#include <cmath>

#include "model/strings.hpp"
#include "ordkit/lab/limits.hpp"

namespace ordkit::lab {

void write_schema(Writer& out, const Schema& schema) {
  out.write(schema.size());
  for (const ColumnType& column : schema) {
    out.write(column.name, column.kind);
    if (column.kind == ColumnKind::number) {
      out.write(column.number.unit, column.number.decimal_mark);
    }
    if (column.kind == ColumnKind::time) {
      out.write(column.time.kind, column.time.order, column.time.clock, column.time.is_text);
    }
    if (column.kind != ColumnKind::category) continue;
    out.write(column.categories.spelling());
    write_strings(out, column.categories.entries());
  }
}

Schema read_schema(Reader& in) {
  const std::size_t count = in.count();
  Reader::require(count <= max_columns, "too many columns");
  Schema schema(count);
  for (ColumnType& column : schema) {
    column.name = in.text();
    column.kind = in.choice(ColumnKind::time);
    if (column.kind == ColumnKind::number) {
      column.number = {std::string(in.text()), in.choice(DecimalMark::comma)};
    }
    if (column.kind == ColumnKind::time) {
      column.time = {in.choice(TimeKind::duration), in.choice(DateOrder::year_first),
                     in.choice(ClockForm::minutes_seconds), in.read<bool>()};
    }
    if (column.kind != ColumnKind::category) continue;
    const Spelling spelling = in.choice(Spelling::loose);
    column.categories = Dictionary(read_strings(in), spelling);
  }
  return schema;
}

void write_summaries(Writer& out, const std::vector<ColumnSummary>& summaries) {
  out.write(summaries.size());
  for (const auto& [missing_share, quantiles, category_counts] : summaries) {
    out.write(missing_share, quantiles, category_counts);
  }
}

std::vector<ColumnSummary> read_summaries(Reader& in, const Schema& schema) {
  const std::size_t count = in.count();
  Reader::require(count == 0 || count == schema.size(), "the columns' summaries");
  std::vector<ColumnSummary> summaries;
  for (const ColumnType& column : std::span(schema).first(count)) {
    summaries.push_back(
        {in.read<double>(), in.vector<double>(), in.vector<double>(column.categories.size())});
    const auto& [missing_share, quantiles, category_counts] = summaries.back();
    const bool has_quantiles = column.kind != ColumnKind::category &&
                               quantiles.size() == ColumnSummary::quantile_count &&
                               all_finite(quantiles) && std::ranges::is_sorted(quantiles);
    Reader::require(missing_share >= 0 && missing_share < 1 + 1e-9 &&
                        (has_quantiles || quantiles.empty()) && all_finite(category_counts) &&
                        std::ranges::all_of(
                            category_counts, [](double rows) { return rows >= 0; }),
                    "a column's summary");
  }
  return summaries;
}

}  // namespace ordkit::lab

#include "model/format_1.hpp"

#include <numeric>

#include "model/saved_columns.hpp"
#include "model/strings.hpp"
#include "ordkit/host/indicator_adapter.hpp"

namespace ordkit::lab {
namespace {

/// Every category had an indicator. A missing or unseen one made them all missing, or made 0 the
/// only one that there was.
IndicatorAdapter::Expansion expansion_of(std::size_t categories) {
  using Others = IndicatorAdapter::Others;
  std::vector<Slot> slots(categories);
  std::iota(slots.begin(), slots.end(), slot_of(0));
  return {Indicators(slots), categories == 1 ? Others::zeros : Others::missing};
}

}  // namespace

std::string migrate_format_1(std::string_view contents) {
  Reader in(contents);
  Schema schema;
  std::vector<std::optional<IndicatorAdapter::Expansion>> expansions;
  for (std::size_t left = in.count(); left > 0; --left) {
    ColumnType& column = schema.emplace_back(ColumnType{.name = std::string(in.text())});
    const bool has_categories = in.read<bool>();
    column.categories = Dictionary(read_strings(in), Spelling::any_case);
    column.kind = has_categories ? ColumnKind::category : ColumnKind::number;
    expansions.push_back(has_categories ? std::optional(expansion_of(column.categories.size()))
                                        : std::nullopt);
  }

  Writer out;
  write_schema(out, schema);
  write_summaries(out, {});
  out.write(in.text());                  // The spec.
  out.write(in.text());                  // The target.
  write_strings(out, read_strings(in));  // The levels' labels,
  out.write(in.vector<double>());        // values
  out.write(in.vector<double>());        // and weights.
  write_strings(out, read_strings(in));  // The notes.
  out.write(in.text());                  // The provenance.
  const std::string_view component = in.text();
  in.expect_end();
  Writer adapter;
  if (std::ranges::count(schema, ColumnKind::category, &ColumnType::kind) > 0) {
    adapter.write(IndicatorAdapter(std::move(expansions)));
  }
  out.write(concat(component, adapter.bytes()));
  return std::move(out).bytes();
}

}  // namespace ordkit::lab

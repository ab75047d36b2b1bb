#include "model/training_rows.hpp"

#include <algorithm>
#include <utility>

#include "frame/features.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/subset.hpp"
#include "table/weights.hpp"

namespace ordkit::lab {
namespace {

std::vector<const char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers(strings.size());
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return text.c_str(); });
  return pointers;
}

/// What is kept of a frame once it has become a matrix.
Frame without_columns(const Frame& frame) {
  return {.origin = {.usual_decimal_mark = frame.origin.usual_decimal_mark}};
}

}  // namespace

Table labels_of(const Table& table, std::span<const std::size_t> rows) {
  return {.features = without_columns(table.features),
          .target = table.target,
          .levels = table.levels,
          .costs = table.costs,
          .ranks = gather(table.ranks, rows),
          .weights = gather(table.weights, rows),
          .weight_kind = table.weight_kind,
          .weight_name = table.weight_name,
          .times = {gather(table.times.keys, rows)},
          .groups = {gather(table.groups.keys, rows), {.name = table.groups.shown.name}},
          .read = table.read,
          .notes = table.notes,
          .on_request = table.on_request,
          .directions = table.directions};
}

TrainingRows::TrainingRows(Table table, const FitOptions& options, const Context& context)
    : table_(std::move(table)),
      schema_(schema_of(table_.features)),
      features_(
          to_matrix(std::exchange(table_.features, without_columns(table_.features)), context)) {
  lay_out(options);
}

TrainingRows::TrainingRows(const Table& table, std::span<const std::size_t> rows,
                           const FitOptions& options, const Context& context)
    : table_(labels_of(table, rows)),
      schema_(schema_of(table.features)),
      features_(to_matrix(table.features, rows, context)) {
  for (std::size_t j = 0; j < schema_.size(); ++j) {
    if (schema_[j].kind != ColumnKind::category) continue;
    const Column selected = table.features.columns[j].select(rows);
    schema_[j].categories = selected.categories()->names;
    for (std::size_t i = 0; i < rows.size(); ++i) features_(i, j) = selected.feature(i);
  }
  lay_out(options);
}

void TrainingRows::lay_out(const FitOptions& options) {
  if (table_.weight_kind == WeightKind::sampling) scale_to_mean_1(table_.weights);
  labels_ = pointers_to(table_.levels.labels);
  for (const ColumnType& column : schema_) {
    names_.push_back(column.name.c_str());
    const auto& categories = categories_.emplace_back(pointers_to(column.categories.entries()));
    columns_.push_back({.kind = static_cast<ordkit_column_kind>(column.kind),
                        .direction = table_.directions.contains(column.name)
                                         ? table_.directions.at(column.name)
                                         : 0,
                        .category_count = categories.size(),
                        .categories = categories.data()});
  }
  data_ = {.features = features_,
           .ranks = table_.ranks,
           .level_values = table_.levels.values,
           .costs = table_.costs,
           .weights = table_.weights,
           .times = table_.times.keys,
           .groups = table_.groups.keys,
           .column_names = names_,
           .level_labels = labels_,
           .inner_split = options.inner_split.c_str(),
           .seed = options.seed,
           .detailed = options.detailed,
           .schema = columns_,
           .weight_kind = table_.weight_kind,
           .balanced = options.balance};
  if (!options.balance) return;
  balanced_costs_ = balanced_costs(table_.costs, data_);
  data_.costs = balanced_costs_;
}

}  // namespace ordkit::lab

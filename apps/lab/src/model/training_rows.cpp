#include "model/training_rows.hpp"

#include <algorithm>

#include "frame/features.hpp"
#include "ordkit/sdk/levels.hpp"

namespace ordkit::lab {
namespace {

std::vector<const char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers(strings.size());
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return text.c_str(); });
  return pointers;
}

}  // namespace

TrainingRows::TrainingRows(Table table, const FitOptions& options, const Context& context)
    : table_(std::move(table)),
      schema_(schema_of(table_.features)),
      features_(to_matrix(std::move(table_.features), context)),
      labels_(pointers_to(table_.levels.labels)) {
  for (const ColumnType& column : schema_) {
    names_.push_back(column.name.c_str());
    const auto& categories = categories_.emplace_back(pointers_to(column.categories.entries()));
    columns_.push_back({.kind = static_cast<ordkit_column_kind>(column.kind),
                        .reserved = 0,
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
           .schema = columns_};
  if (!options.balance) return;
  table_.weights = balanced_weights(data_);
  data_.weights = table_.weights;
}

}  // namespace ordkit::lab

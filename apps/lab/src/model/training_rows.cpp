#include "model/training_rows.hpp"

#include <algorithm>

#include "ordkit/sdk/folds.hpp"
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

TrainingRows::TrainingRows(const Table& table, std::span<const std::size_t> rows,
                           const Encoding& encoding, const FitOptions& options)
    : features_(encoding.encode(table.features, rows)),
      ranks_(gather(table.ranks, rows)),
      weights_(gather(table.weights, rows)),
      times_(gather(table.times.keys, rows)),
      groups_(gather(table.groups.keys, rows)),
      names_(encoding.feature_names()),
      name_pointers_(pointers_to(names_)),
      label_pointers_(pointers_to(table.levels.labels)),
      sources_(encoding.feature_sources()),
      data_{.features = features_.view(),
            .ranks = ranks_,
            .level_values = table.levels.values,
            .costs = table.costs,
            .weights = weights_,
            .times = times_,
            .groups = groups_,
            .column_names = name_pointers_,
            .column_sources = sources_,
            .level_labels = label_pointers_,
            .inner_split = options.inner_split.c_str(),
            .seed = options.seed,
            .detailed = options.detailed} {
  if (!options.balance) return;
  weights_ = balanced_weights(data_);
  data_.weights = weights_;
}

}  // namespace ordkit::lab

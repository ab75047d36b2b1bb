#include "ordkit/lab/model.hpp"

#include <cmath>
#include <numeric>

#include "frame/conversions.hpp"
#include "model/training_rows.hpp"
#include "ordkit/components.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/subset.hpp"
#include "table/directions.hpp"
#include "table/wanted_columns.hpp"

namespace ordkit::lab {
namespace {

Json provenance_of(const Table& table, const FitOptions& options) {
  Json json{{"ordkit", ORDKIT_VERSION},
            {"seed", options.seed},
            {"inner_split", options.inner_split},
            {"balance", options.balance},
            {"decimal", name_of(table.read.decimal)}};
  if (!table.weights.empty()) {
    json["weight"] = table.weight_name;
    json["weight_kind"] = name_of(table.weight_kind);
  }
  if (table.features.origin.usual_decimal_mark == ',') json["usual_decimal_mark"] = ",";
  if (table.weight_kind == WeightKind::sampling) {
    const std::vector<double>& weights = table.weights;
    json["effective_rows"] =
        std::pow(std::reduce(weights.begin(), weights.end()), 2) /
        std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  }
  if (!table.groups.keys.empty()) json["group"] = table.groups.shown.name;
  for (const auto& [name, direction] : table.directions) {
    json[direction > 0 ? "increasing" : "decreasing"].push_back(name);
  }
  if (table.read.missing) json["missing"] = *table.read.missing;
  if (!table.read.missing_by_column.empty()) {
    json["missing_by_column"] = table.read.missing_by_column;
  }
  if (table.costs != distance_costs(table.levels.values)) json["cost"] = table.costs.cells();
  return json;
}

bool must_become_labels(const Column& column, const WantedColumns& wanted) {
  return column.kind() == ColumnKind::number && wanted.only_names_groups(column.name);
}

/// Leaves out the columns that only other models asked for, and reads numbers of groups as labels.
void suit_columns(Table& table, const WantedColumns& wanted) {
  std::erase_if(table.features.columns, [&](const Column& column) {
    return std::ranges::count(table.on_request, column.name) > 0 &&
           !wanted.has(column.name, column.name == table.groups.shown.name);
  });
  if (table.features.columns.empty()) throw Error("no column is left to predict from");
  for (Column& column : table.features.columns) {
    if (must_become_labels(column, wanted)) {
      column.cells = as_categories({{}, std::move(column.cells)});
    }
  }
}

}  // namespace

Model Model::fit(Table table, const std::string& spec, const FitOptions& options,
                 const Context& context) {
  suit_columns(table, WantedColumns({&spec, 1}, context));
  std::vector<ColumnSummary> summaries;
  if (options.detailed) summaries = summaries_of(table.features, table.weights, context);
  Model model(TrainingRows(std::move(table), options, context), spec, options, context);
  model.summaries_ = std::move(summaries);
  return model;
}

Model Model::fit(const Table& table, std::span<const std::size_t> rows, const std::string& spec,
                 const FitOptions& options, const Context& context) {
  const WantedColumns wanted({&spec, 1}, context);
  const auto changes = [&](const Column& column) { return must_become_labels(column, wanted); };
  if (!table.on_request.empty() || std::ranges::any_of(table.features.columns, changes)) {
    Table part = labels_of(table, rows);
    part.features = table.features.select(rows);
    return fit(std::move(part), spec, options, context);
  }
  Model model(TrainingRows(table, rows, options, context), spec, options, context);
  if (options.detailed) {
    model.summaries_ =
        summaries_of(table.features.select(rows), gather(table.weights, rows), context);
  }
  return model;
}

Model::Model(const TrainingRows& training, const std::string& spec, const FitOptions& options,
             const Context& context)
    : schema_(training.schema()),
      target_(training.table().target),
      levels_(training.table().levels),
      level_weights_(ordkit::level_weights(training.data())),
      notes_(training.table().notes),
      provenance_(dump_json(provenance_of(training.table(), options))) {
  const std::string description = describe_component(Kind::model, spec, context).json;
  spec_ = parse_json(description).at("spec");
  require_monotone(training.table(), description);
  adopt(fit_component<OrdinalModel>(spec, training.data(), context));
}

void Model::adopt(std::shared_ptr<const OrdinalModel> component) {
  component_ = std::move(component);
  intervals_ = intervals_of(*component_);
  for (std::size_t j = 0; j < schema_.size(); ++j) schema_[j].is_used = uses_column(*component_, j);
  has_probabilities_ = component_->has_probabilities();
}

ReadOptions Model::read_options(ReadOptions given) const {
  Json provenance = parse_json(provenance_);
  const Json mark = provenance["decimal"];
  if (given.decimal == DecimalMark::detect && mark.is_string()) {
    given.decimal = parse_decimal_mark(mark.get<std::string>());
  }
  const auto is_list = [](const Json& markers) {
    return markers.is_array() && std::ranges::all_of(markers, &Json::is_string);
  };
  if (!given.missing && is_list(provenance["missing"])) {
    given.missing = provenance["missing"].get<std::vector<std::string>>();
  }
  for (const auto& [column, markers] : provenance["missing_by_column"].items()) {
    if (is_list(markers)) {
      given.missing_by_column.emplace(column, markers.get<std::vector<std::string>>());
    }
  }
  return given;
}

}  // namespace ordkit::lab

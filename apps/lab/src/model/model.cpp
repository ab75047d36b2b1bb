#include "ordkit/lab/model.hpp"

#include "model/training_rows.hpp"
#include "ordkit/components.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/levels.hpp"
#include "table/binding.hpp"

namespace ordkit::lab {
namespace {

Json provenance_of(const Table& table, const FitOptions& options) {
  Json json{{"ordkit", ORDKIT_VERSION},
            {"seed", options.seed},
            {"inner_split", options.inner_split},
            {"balance", options.balance},
            {"decimal", name_of(table.read.decimal)}};
  if (table.read.missing) json["missing"] = *table.read.missing;
  if (table.costs != distance_costs(table.levels.values)) json["cost"] = table.costs.cells();
  return json;
}

}  // namespace

Model Model::fit(Table table, const std::string& spec, const FitOptions& options,
                 const Context& context) {
  Model model;
  model.schema_ = schema_of(table.features);
  model.spec_ = parse_json(describe_component(Kind::model, spec, context).json).at("spec");
  model.target_ = table.target;
  model.levels_ = table.levels;
  model.notes_ = table.notes;
  model.provenance_ = dump_json(provenance_of(table, options));
  model.level_weights_.resize(table.levels.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    model.level_weights_[static_cast<std::size_t>(table.ranks[row])] += table.weight(row);
  }
  model.summaries_.resize(options.detailed ? model.schema_.size() : 0);
  context.parallel_for(model.summaries_.size(), [&](std::size_t j) {
    model.summaries_[j] = ColumnSummary::of(table.features.columns[j], table.weights);
  });

  const TrainingRows training(std::move(table), options, context);
  model.adopt(fit_component<OrdinalModel>(spec, training.data(), context));
  return model;
}

void Model::adopt(std::shared_ptr<const OrdinalModel> component) {
  component_ = std::move(component);
  for (std::size_t j = 0; j < schema_.size(); ++j) schema_[j].is_used = uses_column(*component_, j);
}

ReadOptions Model::read_options(ReadOptions given) const {
  Json provenance = parse_json(provenance_);
  const Json mark = provenance["decimal"];
  if (given.decimal == DecimalMark::detect && mark.is_string()) {
    given.decimal = parse_decimal_mark(mark.get<std::string>());
  }
  const Json markers = provenance["missing"];
  if (!given.missing && markers.is_array() && std::ranges::all_of(markers, &Json::is_string)) {
    given.missing = markers.get<std::vector<std::string>>();
  }
  return given;
}

Prediction Model::predict(Frame frame, const Context& context) const {
  return component_->predict(features_for(schema_, std::move(frame), context, Unseen::warn),
                             context);
}

}  // namespace ordkit::lab

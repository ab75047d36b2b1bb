#include "model/new_rows.hpp"

#include "ordkit/host/json.hpp"
#include "table/binding.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

std::unique_ptr<Source> open_for(const Model& model, const std::filesystem::path& path,
                                 const ReadOptions& options, const Context& context, Pace pace) {
  auto source =
      open_source(path, model.read_options(options), names_of(model.schema()), context, pace);
  for (const auto& [name, markers] : options.missing_by_column) {
    if (fold_case(name) != fold_case(model.target())) {
      static_cast<void>(source->columns().all_named(name));
    }
  }
  return source;
}

BoundSource::BoundSource(const Model& model, const Source& source)
    : requests(requests_for(model.schema(), source.columns())),
      predictor(model.bind(used_names(model.schema()), source.options())) {}

TableOptions labels_for(const Model& model, const Source& source, const std::string& weight,
                        WeightKind weight_kind) {
  TableOptions table{.target = model.target(),
                     .weight = weight,
                     .weight_kind = weight_kind,
                     .read = source.options()};
  if (Levels::of_numbers(model.levels().values).labels != model.levels().labels) {
    table.levels = model.levels().labels;
  }
  if (!weight.empty()) {
    static_cast<void>(source.columns().named(weight));
    return table;
  }
  Json saved = parse_json(model.provenance());
  if (saved["weight"].is_string()) table.weight = saved["weight"];
  if (weight_kind == WeightKind::by_value &&
      saved["weight_kind"] == name_of(WeightKind::sampling)) {
    table.weight_kind = WeightKind::sampling;
  }
  return table;
}

}  // namespace ordkit::lab

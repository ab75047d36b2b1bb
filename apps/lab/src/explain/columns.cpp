#include "explain/columns.hpp"

#include <algorithm>

#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {
namespace {

std::string values_phrase(const ColumnType& type, const ColumnSummary& summary) {
  const std::vector<double>& counts = summary.category_counts;
  if (!counts.empty()) {
    const std::size_t commonest = summary.commonest(1).front();
    return concat(counts.size(), ", most often ", quote(type.categories[commonest]));
  }
  const std::vector<double>& quantiles = summary.quantiles;
  if (quantiles.empty()) return "none";
  return concat(type.show(quantiles.front()), " to ", type.show(quantiles.back()), ", median ",
                type.show(summary.median()));
}

}  // namespace

Json describe_columns(const Model& model) {
  const Json provenance = parse_json(model.provenance());
  Json columns = Json::array();
  for (std::size_t j = 0; j < model.schema().size(); ++j) {
    const ColumnType& type = model.schema()[j];
    if (!type.is_used) continue;
    Json& json = columns.emplace_back(Json{{"column", type.name}, {"kind", type.kind_name()}});
    for (const char* direction : {"increasing", "decreasing"}) {
      const Json names = provenance.value(direction, Json::array());
      if (std::ranges::count(names, Json(type.name)) > 0) {
        json["monotone"] = direction;
      }
    }
    if (model.summaries().empty()) continue;
    const ColumnSummary& summary = model.summaries()[j];
    json["missing"] = summary.missing_share;
    json["values"] = values_phrase(type, summary);
    if (type.kind == ColumnKind::category) {
      json["categories"] = type.categories.size();
    } else {
      json["quantiles"] = summary.quantiles;
    }
  }
  return columns;
}

}  // namespace ordkit::lab

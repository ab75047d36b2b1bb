#include "ordkit/host/descriptor.hpp"

#include <algorithm>
#include <cmath>

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"

namespace ordkit {
namespace {

ParameterInfo parse_parameter(const Json& json) {
  ParameterInfo parameter;
  parameter.name = json.at("name");
  parameter.type =
      parse_enum<ParameterInfo::Type>("parameter type", json.at("type").get<std::string>(),
                                      {"integer", "real", "boolean", "choice", "text", "component",
                                       "integers", "components", "formula"});
  parameter.help = json.value("help", "");
  parameter.default_json = dump_json(json.at("default"));
  // An open bound arrives as null, which is how JSON writes infinity.
  if (json.value("min", Json()).is_number()) parameter.min = json["min"];
  if (json.value("max", Json()).is_number()) parameter.max = json["max"];
  parameter.max_items = json.value("max_items", parameter.max_items);
  parameter.choices = json.value("choices", parameter.choices);
  parameter.child_kind = parse_kind(json.value("kind", "model"));
  if (json.contains("tune")) parameter.tune_json = dump_json(json["tune"]);
  return parameter;
}

std::string bounds(const ParameterInfo& parameter) {
  const bool has_min = std::isfinite(parameter.min);
  const bool has_max = std::isfinite(parameter.max);
  if (has_min && has_max) return concat(" from ", parameter.min, " to ", parameter.max);
  if (has_min) return concat(" of at least ", parameter.min);
  return has_max ? concat(" of at most ", parameter.max) : "";
}

}  // namespace

std::string ParameterInfo::accepts() const {
  switch (type) {
    case Type::integer: return "a whole number" + bounds(*this);
    case Type::real: return "a number" + bounds(*this);
    case Type::boolean: return "true or false";
    case Type::choice: return "one of " + join(choices);
    case Type::text: return "text";
    case Type::formula: return "a formula in quotes";
    case Type::component: return concat("a ", name_of(child_kind));
    case Type::integers: return concat("up to ", max_items, " whole numbers", bounds(*this));
    case Type::components: return concat("up to ", max_items, " ", name_of(child_kind), "s");
  }
  return {};
}

Kind parse_kind(std::string_view name) {
  return parse_enum<Kind>("kind", name, {kind_names.begin(), kind_names.end()});
}

Descriptor parse_descriptor(std::string_view json) {
  try {
    const Json fields = parse_json(json);
    Descriptor descriptor;
    descriptor.name = fields.at("name");
    descriptor.kind = parse_kind(fields.at("kind").get<std::string>());
    descriptor.summary = fields.value("summary", "");
    descriptor.example = fields.value("example", descriptor.name);
    descriptor.takes_weights = fields.value("takes_weights", descriptor.takes_weights);
    descriptor.takes_categories = fields.value("takes_categories", descriptor.takes_categories);
    descriptor.takes_group_column =
        fields.value("takes_group_column", descriptor.takes_group_column);
    descriptor.keeps_monotone = fields.value("keeps_monotone", descriptor.keeps_monotone);
    descriptor.learns = fields.value("learns", descriptor.learns);
    descriptor.gives_probabilities =
        fields.value("gives_probabilities", descriptor.gives_probabilities);
    descriptor.state_version = fields.value("state_version", descriptor.state_version);
    for (const Json& parameter : fields.value("parameters", Json::array())) {
      descriptor.parameters.push_back(parse_parameter(parameter));
    }
    return descriptor;
  } catch (const std::exception& failure) {
    throw Error("its descriptor is wrong: ", failure.what());
  }
}

}  // namespace ordkit

// Writes a resolved spec as text or JSON.
#include <algorithm>

#include "ordkit/host/json.hpp"
#include "ordkit/host/spec.hpp"
#include "ordkit/host/term.hpp"

namespace ordkit {
namespace {

using Type = ParameterInfo::Type;

Json tree(const Spec& spec);

template <class Child>
Json value_json(const Setting& setting, const Child& child_json) {
  const Type type = setting.declared->type;
  Json values = Json::array();
  for (const double number : setting.numbers) {
    if (type == Type::boolean) {
      values.push_back(number != 0);
    } else if (type == Type::real) {
      values.push_back(number);
    } else {
      values.push_back(static_cast<std::int64_t>(number));
    }
  }
  for (const Spec& child : setting.children) values.push_back(child_json(child));
  if (values.empty()) values = setting.texts;
  return setting.declared->is_list() ? values : values[0];
}

Json flat_value_json(const Setting& setting) {
  return value_json(setting, [](const Spec& child) { return child.text(); });
}

/// Default children are spelled out too, so that a pointer can reach their parameters.
Json tree(const Spec& spec) {
  Json parameters = Json::object();
  for (const Setting& setting : spec.settings) {
    if (setting.given || !setting.children.empty()) {
      parameters[setting.declared->name] =
          setting.range.empty() ? value_json(setting, tree) : Json(setting.text());
    }
  }
  return {{"name", spec.descriptor().name}, {"parameters", parameters}};
}

Json range_json(const Setting& setting) {
  if (setting.range.empty()) return parse_json(setting.declared->tune_json);
  Json values = Json::array();
  for (const Setting& value : setting.range_values) values.push_back(flat_value_json(value));
  if (setting.range == "choice") return {{"choices", values}};
  return {{"low", values[0]}, {"high", values[1]}, {"log", setting.range == "loguniform"}};
}

void collect_tunable(const Spec& spec, const Json::json_pointer& at, Json& found) {
  for (const Setting& setting : spec.settings) {
    const ParameterInfo& declared = *setting.declared;
    const Json::json_pointer pointer = at / "parameters" / declared.name;
    if (!setting.range.empty() || (!setting.given && !declared.tune_json.empty())) {
      found.push_back({{"pointer", pointer.to_string()},
                       {"name", concat(spec.descriptor().name, ".", declared.name)},
                       {"integer", declared.type == Type::integer},
                       {"default", flat_value_json(setting)},
                       {"given", setting.given},
                       {"tune", range_json(setting)}});
    }
    for (std::size_t i = 0; i < setting.children.size(); ++i) {
      collect_tunable(setting.children[i], declared.is_list() ? pointer / i : pointer, found);
    }
  }
}

void collect_formulas(const Spec& spec, Json& found) {
  for (const Setting& setting : spec.settings) {
    if (setting.declared->type == Type::formula) found.push_back(setting.texts.front());
    for (const Spec& child : setting.children) collect_formulas(child, found);
  }
}

bool takes_group_column(const Spec& spec) {
  return std::ranges::any_of(
      spec.plugins(), [](const auto& plugin) { return plugin->descriptor.takes_group_column; });
}

bool keeps_monotone(const Spec& spec) {
  return std::ranges::all_of(spec.plugins(), [](const auto& plugin) {
    const Kind kind = plugin->descriptor.kind;
    return plugin->descriptor.keeps_monotone || kind == Kind::mapper || kind == Kind::splitter;
  });
}

bool gives_probabilities(const Spec& spec) {
  return std::ranges::none_of(spec.plugins(), [](const auto& plugin) {
    return plugin->descriptor.kind == Kind::model && !plugin->descriptor.gives_probabilities;
  });
}

}  // namespace

std::string Setting::text(bool with_defaults) const {
  if (!range.empty()) {
    return concat(range, "(",
                  join(range_values, ",", [](const Setting& value) { return value.text(); }), ")");
  }
  std::string values;
  if (!children.empty()) {
    values = join(children, ",", [&](const Spec& child) { return child.text(with_defaults); });
  } else if (declared->type == Type::boolean) {
    values = numbers[0] != 0 ? "true" : "false";
  } else {
    values = join(numbers, ",") + join(texts, ",", spell_word);
  }
  return declared->is_list() ? concat("[", values, "]") : values;
}

std::string Spec::text(bool with_defaults) const {
  const std::string& name = descriptor().name;
  if (name == plus_component && settings.size() == 2) {
    return concat(settings[0].text(with_defaults), "+", settings[1].text(with_defaults));
  }
  std::vector<std::string> arguments;
  for (const Setting& setting : settings) {
    if (!setting.given && !with_defaults) continue;
    const bool is_subject =
        &setting == settings.data() && setting.declared->type == Type::component;
    arguments.push_back((is_subject ? "" : setting.declared->name + "=") +
                        setting.text(with_defaults));
  }
  return arguments.empty() ? name : concat(name, "(", join(arguments, ","), ")");
}

std::string Spec::parameters_json() const {
  Json parameters = Json::object();
  for (const Setting& setting : settings) {
    parameters[setting.declared->name] = flat_value_json(setting);
  }
  return dump_json(parameters);
}

std::string Spec::description_json() const {
  Json tunable = Json::array();
  collect_tunable(*this, Json::json_pointer(), tunable);
  const auto is_declared = [](const Json& range) { return range["given"] == false; };
  if (!std::ranges::all_of(tunable, is_declared)) {
    std::erase_if(tunable.get_ref<Json::array_t&>(), is_declared);
  }
  Json formulas = Json::array();
  collect_formulas(*this, formulas);
  return dump_json({{"spec", text()},
                    {"resolved", text(true)},
                    {"tree", tree(*this)},
                    {"tunable", tunable},
                    {"keeps_monotone", keeps_monotone(*this)},
                    {"formulas", formulas},
                    {"takes_group_column", takes_group_column(*this)},
                    {"gives_probabilities", gives_probabilities(*this)}});
}

std::vector<std::shared_ptr<const Plugin>> Spec::plugins() const {
  std::vector<std::shared_ptr<const Plugin>> found{plugin};
  for (const Setting& setting : settings) {
    for (const Spec& child : setting.children) {
      for (auto& used : child.plugins()) found.push_back(std::move(used));
    }
  }
  return found;
}

}  // namespace ordkit

// Checks a parsed term against what its plugins declare.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "ordkit/host/spec.hpp"
#include "ordkit/host/term.hpp"
#include "ordkit/host/usage_error.hpp"

namespace ordkit {
namespace {

using Type = ParameterInfo::Type;

Spec resolve(const Term& term, Kind kind, const Registry& registry, std::size_t depth);

/// Such as uniform(0,1). In JSON it comes as a string.
std::optional<Term> as_range(const Term& value) {
  for (const std::string name : {"uniform", "loguniform", "choice"}) {
    if (value.form == Term::Form::call && value.text == name) return value;
    if (value.form == Term::Form::word && value.text.starts_with(name + "(")) {
      return parse_term(value.text);
    }
  }
  return std::nullopt;
}

/// Builds one setting. Messages start with the component's name.
class SettingBuilder {
public:
  SettingBuilder(const Descriptor& owner, const ParameterInfo& declared, const Registry& registry,
                 std::size_t depth)
      : owner_(owner), declared_(declared), registry_(registry), depth_(depth) {}

  [[nodiscard]] Setting build(const Term* given) const {
    const bool is_tunable = declared_.type != Type::component &&
                            declared_.type != Type::components && declared_.type != Type::text &&
                            declared_.type != Type::formula;
    const auto range = given != nullptr && is_tunable ? as_range(*given) : std::nullopt;
    return range ? build_range(*range) : build_value(given);
  }

private:
  [[nodiscard]] Setting build_range(const Term& range) const {
    Setting setting = build_value(nullptr);
    setting.given = true;
    setting.range = range.text;
    for (const Term& item : range.items) setting.range_values.push_back(build_value(&item));
    const std::vector<Setting>& values = setting.range_values;
    const std::string subject =
        concat(owner_.name, ": ", declared_.name, "=", range.text, "(...) ");
    if (std::ranges::any_of(range.items, [](const Term& item) { return !item.key.empty(); })) {
      throw UsageError(subject, "takes its values without names");
    }
    if (range.text == "choice") {
      if (values.empty()) throw UsageError(subject, "needs the values to choose from");
    } else if (declared_.type != Type::real && declared_.type != Type::integer) {
      throw UsageError(subject, "is only for a number; list the values in choice(...)");
    } else if (values.size() != 2 || values[0].numbers >= values[1].numbers) {
      throw UsageError(subject, "needs two numbers, the lower first");
    } else if (range.text == "loguniform" && values[0].numbers[0] <= 0) {
      throw UsageError(subject, "needs numbers above 0");
    }
    return setting;
  }

  [[nodiscard]] Setting build_value(const Term* given) const {
    Setting setting{.declared = &declared_, .given = given != nullptr, .children = {}};
    const Term value = given != nullptr ? *given : parse_json_term(declared_.default_json);
    if (given == nullptr && declared_.type == Type::component && value.text.empty()) {
      throw UsageError(owner_.name, " needs ", declared_.accepts(), ", as in ", owner_.example);
    }
    if (value.form != Term::Form::list) {
      add(value, setting);
    } else if (declared_.is_list() && value.items.size() <= declared_.max_items) {
      for (const Term& item : value.items) add(item, setting);
    } else {
      refuse(value);
    }
    return setting;
  }

  void add(const Term& value, Setting& setting) const {
    if (declared_.type == Type::component || declared_.type == Type::components) {
      setting.children.push_back(resolve(value, declared_.child_kind, registry_, depth_ + 1));
      setting.texts.push_back(setting.children.back().text());
    } else if (value.form != Term::Form::word || value.text.find('\0') != std::string::npos) {
      refuse(value);
    } else if (declared_.type == Type::text || declared_.type == Type::formula ||
               declared_.type == Type::choice) {
      setting.texts.push_back(word(value));
    } else {
      setting.numbers.push_back(declared_.type == Type::boolean ? truth(value) : number(value));
    }
  }

  /// For terms that were given without their parameter's name.
  [[nodiscard]] std::string formula_hint(const Term& value) const {
    const auto formula = std::ranges::find(owner_.parameters, Type::formula, &ParameterInfo::type);
    if (!value.key.empty() || formula == owner_.parameters.end()) return "";
    return concat("; terms go in ", formula->name, "=\"a + b\"");
  }

  [[nodiscard]] std::string word(const Term& value) const {
    if (declared_.type == Type::choice && std::ranges::count(declared_.choices, value.text) == 0) {
      throw UsageError(owner_.name, ": ",
                       unknown_name(declared_.name, value.text, declared_.choices),
                       formula_hint(value));
    }
    return value.text;
  }

  [[nodiscard]] double truth(const Term& value) const {
    if (value.text != "true" && value.text != "false") refuse(value);
    return value.text == "true" ? 1 : 0;
  }

  [[nodiscard]] double number(const Term& value) const {
    double parsed = 0;
    const char* const end = value.text.data() + value.text.size();
    const auto [stop, error] = std::from_chars(value.text.data(), end, parsed);
    if (error != std::errc{} || stop != end || !std::isfinite(parsed) || parsed < declared_.min ||
        parsed > declared_.max || (declared_.type != Type::real && parsed != std::floor(parsed))) {
      refuse(value);
    }
    return parsed;
  }

  [[noreturn]] void refuse(const Term& value) const {
    if (declared_.type == Type::formula) {
      throw UsageError(owner_.name, ": a formula needs quotes, as in ", declared_.name,
                       "=\"a + b\"");
    }
    throw UsageError(owner_.name, ": ", declared_.name, " must be ", declared_.accepts(), ", not ",
                     value.form == Term::Form::list ? concat("a list of ", value.items.size())
                                                    : quote(value.text),
                     formula_hint(value));
  }

  const Descriptor& owner_;
  const ParameterInfo& declared_;
  const Registry& registry_;
  std::size_t depth_;
};

/// The argument for each declared parameter, or null. Unnamed ones go by position.
std::vector<const Term*> match_arguments(const Term& call, const Descriptor& descriptor) {
  std::vector<std::string> names;
  names.reserve(descriptor.parameters.size());
  for (const ParameterInfo& parameter : descriptor.parameters) names.push_back(parameter.name);

  std::vector<const Term*> matched(names.size());
  for (std::size_t position = 0; position < call.items.size(); ++position) {
    const Term& argument = call.items[position];
    const auto named = std::ranges::find(names, argument.key);
    const std::size_t index =
        argument.key.empty() ? position : static_cast<std::size_t>(named - names.begin());
    if (index >= names.size()) {
      throw UsageError(descriptor.name, ": ",
                       argument.key.empty() ? "too many parameters"
                                            : unknown_name("parameter", argument.key, names));
    }
    if (matched[index] != nullptr) {
      throw UsageError(descriptor.name, ": ", names[index], " is given twice");
    }
    matched[index] = &argument;
  }
  return matched;
}

void check_kind(const Descriptor& found, Kind wanted) {
  if (found.kind == wanted) return;
  const bool lacks_mapper = found.kind == Kind::regressor && wanted == Kind::model;
  throw UsageError(found.name, " is a ", name_of(found.kind), ", but a ", name_of(wanted),
                   " is needed here",
                   lacks_mapper ? concat("; add a mapper, as in ", found.name, "+round") : "");
}

Spec resolve(const Term& term, Kind kind, const Registry& registry, std::size_t depth) {
  if (depth > max_spec_depth) throw UsageError("a spec nests at most ", max_spec_depth, " deep");
  if (term.form == Term::Form::list) throw UsageError("expected a ", name_of(kind), ", not a list");
  // A JSON string or a default may hold a whole spec.
  if (term.form == Term::Form::word && spell_word(term.text) != term.text) {
    return resolve(parse_term(term.text), kind, registry, depth + 1);
  }

  Spec spec{.plugin = registry.get(term.text, kind)};
  const Descriptor& descriptor = spec.descriptor();
  check_kind(descriptor, kind);
  const std::vector<const Term*> arguments = match_arguments(term, descriptor);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const SettingBuilder builder(descriptor, descriptor.parameters[i], registry, depth);
    spec.settings.push_back(builder.build(arguments[i]));
  }
  return spec;
}

std::string term_text(const Term& term) {
  return term.form == Term::Form::list ? concat("[", join(term.items, ",", term_text), "]")
                                       : term.text;
}

}  // namespace

Spec resolve_spec(std::string_view text, Kind kind, const Registry& registry) {
  return resolve(parse_term(text), kind, registry, 0);
}

std::string default_text(const ParameterInfo& parameter) {
  return term_text(parse_json_term(parameter.default_json));
}

}  // namespace ordkit

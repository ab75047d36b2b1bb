// Declared parameters. One `declare` function ties each name to a field of an options struct:
//
//   struct Options {
//     std::size_t k = 10;
//     void declare(Parameters& p) { p.integer("k", k, "Neighbours").range(1, 1000).tune(1, 50); }
//   };
//
// The field's initial value is the default. Validation, help, tuning and the docs follow from it.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <deque>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ordkit/abi.h"
#include "ordkit/interfaces.hpp"
#include "ordkit/json_text.hpp"

namespace ordkit {

/// One declaration, to which bounds and a tuning range can be added.
class Parameter {
public:
  /// Inclusive bounds: of the value, or of each item of a list.
  Parameter& range(double min, double max) { return set("min", min).set("max", max); }
  /// The longest list allowed.
  Parameter& at_most(std::size_t items) { return set("max_items", items); }

  /// Where `tuned` searches.
  Parameter& tune(double low, double high) { return tune_between(low, high, false); }
  Parameter& tune_log(double low, double high) { return tune_between(low, high, true); }
  Parameter& tune_among(const std::vector<JsonText>& values) {
    return set("tune", JsonText::object({{"choices", values}}));
  }

  [[nodiscard]] JsonText json() const { return JsonText::object(members_); }

private:
  friend class Parameters;

  Parameter& tune_between(double low, double high, bool log) {
    return set("tune", JsonText::object({{"low", low}, {"high", high}, {"log", log}}));
  }

  Parameter& set(std::string_view key, JsonText value) {
    std::erase_if(members_, [&](const auto& member) { return member.first == key; });
    members_.emplace_back(key, std::move(value));
    return *this;
  }

  std::vector<JsonText::Member> members_;
};

/// Collects declarations. Given the host's settings, it also stores each one in its field.
class Parameters {
public:
  Parameters() = default;
  explicit Parameters(const ordkit_settings& settings) : given_(settings.items, settings.count) {}

  template <std::integral T>
  Parameter& integer(std::string_view name, T& field, std::string_view help) {
    return within<T>(number("integer", name, field, help));
  }

  template <std::floating_point T>
  Parameter& real(std::string_view name, T& field, std::string_view help) {
    return number("real", name, field, help);
  }

  Parameter& boolean(std::string_view name, bool& field, std::string_view help) {
    return number("boolean", name, field, help);
  }

  template <std::integral T>
  Parameter& integers(std::string_view name, std::vector<T>& field, std::string_view help) {
    Parameter& parameter = add("integers", name, field, help);
    if (const auto* given = find(name)) {
      field.clear();
      for (const double item : std::span(given->numbers, given->count)) {
        field.push_back(static_cast<T>(item));
      }
    }
    return within<T>(parameter);
  }

  /// One of `names`, which follow the order of the enumerators from 0.
  template <class Enum>
  Parameter& choice(std::string_view name, Enum& field, const std::vector<std::string_view>& names,
                    std::string_view help) {
    Parameter& parameter = add("choice", name, names.at(static_cast<std::size_t>(field)), help);
    if (const auto* given = find(name)) {
      field = static_cast<Enum>(std::ranges::find(names, given->texts[0]) - names.begin());
    }
    return parameter.set("choices", names);
  }

  Parameter& text(std::string_view name, std::string& field, std::string_view help) {
    return word("text", name, field, help);
  }

  /// Text that names columns. The host then supplies each of them, even one that it would have left
  /// out, such as the rows' groups.
  Parameter& formula(std::string_view name, std::string& field, std::string_view help) {
    return word("formula", name, field, help);
  }

  /// The spec of a child. With no default, the user must give one.
  Parameter& component(std::string_view name, std::string& spec, Kind kind, std::string_view help) {
    return word("component", name, spec, help).set("kind", name_of(kind));
  }

  Parameter& components(std::string_view name, std::vector<std::string>& specs, Kind kind,
                        std::string_view help) {
    Parameter& parameter = add("components", name, specs, help);
    if (const auto* given = find(name)) specs.assign(given->texts, given->texts + given->count);
    return parameter.set("kind", name_of(kind));
  }

  [[nodiscard]] JsonText json() const {
    std::vector<JsonText> items;
    items.reserve(declared_.size());
    for (const Parameter& parameter : declared_) items.push_back(parameter.json());
    return items;
  }

private:
  Parameter& add(std::string_view type, std::string_view name, JsonText initial,
                 std::string_view help) {
    Parameter& parameter = declared_.emplace_back();
    parameter.set("name", name).set("type", type).set("default", std::move(initial));
    return parameter.set("help", help);
  }

  template <class T>
  Parameter& number(std::string_view type, std::string_view name, T& field, std::string_view help) {
    Parameter& parameter = add(type, name, field, help);
    if (const auto* given = find(name)) field = static_cast<T>(given->numbers[0]);
    return parameter;
  }

  Parameter& word(std::string_view type, std::string_view name, std::string& field,
                  std::string_view help) {
    Parameter& parameter = add(type, name, field, help);
    if (const auto* given = find(name)) field = given->texts[0];
    return parameter;
  }

  /// Until the author narrows them, the bounds keep a value inside its field.
  template <std::integral T>
  static Parameter& within(Parameter& parameter) {
    constexpr double widest = 1e15;  // Settings travel as doubles.
    return parameter.range(std::max(static_cast<double>(std::numeric_limits<T>::min()), -widest),
                           std::min(static_cast<double>(std::numeric_limits<T>::max()), widest));
  }

  [[nodiscard]] const ordkit_setting* find(std::string_view name) const {
    const auto found = std::ranges::find(given_, name, &ordkit_setting::name);
    return found == given_.end() ? nullptr : &*found;
  }

  std::span<const ordkit_setting> given_;
  std::deque<Parameter> declared_;
};

/// For a method without parameters: `using Options = NoOptions;`.
struct NoOptions {
  void declare(Parameters& /*parameters*/) {}
};

}  // namespace ordkit

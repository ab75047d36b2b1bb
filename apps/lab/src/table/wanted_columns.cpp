#include "table/wanted_columns.hpp"

#include <algorithm>
#include <utility>

#include "ordkit/components.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {
namespace {

/// As a whole word, which it is in backticks too. What follows = is a value, and no column.
bool mentions(std::string_view formula, std::string_view name) {
  if (name.empty()) return false;
  for (std::size_t at = formula.find(name); at != std::string_view::npos;
       at = formula.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    const std::size_t before = formula.substr(0, at).find_last_not_of(" '\"`");
    if ((at == 0 || !is_name_character(formula[at - 1])) &&
        (end == formula.size() || !is_name_character(formula[end])) &&
        (before == std::string_view::npos || formula[before] != '=')) {
      return true;
    }
  }
  return false;
}

}  // namespace

WantedColumns::WantedColumns(std::span<const std::string> specs, const Context& context) {
  for (const std::string& spec : specs) {
    const Json description = parse_json(describe_component(Kind::model, spec, context).json);
    for (const Json& formula : description.at("formulas")) add(formula.get<std::string>());
    takes_group_column_ = takes_group_column_ || description.at("takes_group_column");
  }
}

void WantedColumns::add(std::string_view formula) {
  std::string part;
  bool is_in_backticks = false;
  bool follows_bar = false;
  const auto end_part = [&](std::string& texts) { texts += std::exchange(part, {}) + "+"; };
  for (const char letter : formula) {
    is_in_backticks = is_in_backticks != (letter == '`');
    if (is_in_backticks || (letter != '~' && letter != '|' && !(follows_bar && letter == ')'))) {
      part += letter;
    } else {
      std::string& texts = follows_bar ? groupings_ : terms_;
      end_part(letter == '~' ? targets_ : texts);
      follows_bar = letter == '|';
    }
  }
  end_part(terms_);
}

bool WantedColumns::has(std::string_view name, bool holds_groups) const {
  return (holds_groups && takes_group_column_) || mentions(terms_, name) ||
         mentions(groupings_, name);
}

bool WantedColumns::only_names_groups(std::string_view name) const {
  return mentions(groupings_, name) && !mentions(terms_, name);
}

void WantedColumns::check_target(const std::string& target,
                                 const std::vector<std::string>& columns) const {
  const auto is_within_another = [&](const std::string& name) {
    return name != target && mentions(name, target);
  };
  if (has(target, false) && std::ranges::none_of(columns, is_within_another)) {
    throw UsageError(quote(target), " is the target, so it cannot be a term of a formula");
  }
  for (const std::string& name : columns) {
    if (mentions(targets_, name) && !mentions(targets_, target)) {
      throw UsageError("a formula predicts ", quote(name), ", but --target is ", quote(target));
    }
  }
}

}  // namespace ordkit::lab

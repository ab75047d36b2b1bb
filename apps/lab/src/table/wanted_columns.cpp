#include "table/wanted_columns.hpp"

#include <algorithm>

#include "ordkit/components.hpp"
#include "ordkit/host/json.hpp"

namespace ordkit::lab {
namespace {

/// As a whole word, which it is in backticks too.
bool mentions(std::string_view formula, std::string_view name) {
  for (std::size_t at = formula.find(name); at != std::string_view::npos;
       at = formula.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_name_character(formula[at - 1])) &&
        (end == formula.size() || !is_name_character(formula[end]))) {
      return true;
    }
  }
  return false;
}

}  // namespace

WantedColumns::WantedColumns(std::span<const std::string> specs, const Context& context) {
  for (const std::string& spec : specs) {
    const Json description = parse_json(describe_component(Kind::model, spec, context).json);
    for (const Json& formula : description.at("formulas")) formulas_.push_back(formula);
    takes_group_column_ = takes_group_column_ || description.at("takes_group_column");
  }
}

bool WantedColumns::has(std::string_view name, bool holds_groups) const {
  const auto names_it = [&](const std::string& formula) { return mentions(formula, name); };
  return !name.empty() &&
         ((holds_groups && takes_group_column_) || std::ranges::any_of(formulas_, names_it));
}

}  // namespace ordkit::lab

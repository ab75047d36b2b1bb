// The columns that models ask for by name, which a table might else leave out.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"

namespace ordkit::lab {

class WantedColumns {
public:
  WantedColumns(std::span<const std::string> specs, const Context& context);

  [[nodiscard]] bool has(std::string_view name, bool holds_groups) const;
  /// Whether it stands only after a bar, as in (1|site), where even numbers are mere labels.
  [[nodiscard]] bool only_names_groups(std::string_view name) const;
  /// Throws if a formula predicts another of these columns, or predicts from the target.
  void check_target(const std::string& target, const std::vector<std::string>& columns) const;

private:
  void add(std::string_view formula);

  // The formulas' texts: before a tilde, after a bar, and all the rest.
  std::string targets_, groupings_, terms_;
  bool takes_group_column_ = false;
};

}  // namespace ordkit::lab

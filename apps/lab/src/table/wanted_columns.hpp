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

private:
  std::vector<std::string> formulas_;
  bool takes_group_column_ = false;
};

}  // namespace ordkit::lab

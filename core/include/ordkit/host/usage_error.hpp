// Mistakes in what the user asked for, as opposed to failures while doing it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/error.hpp"
#include "ordkit/wording.hpp"

namespace ordkit {

class UsageError : public Error {
public:
  using Error::Error;
};

/// The enumerator whose place `name` has among `names`. Throws `UsageError` if it has none.
template <class Enum>
Enum parse_enum(std::string_view what, std::string_view name,
                const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw UsageError(unknown_name(what, name, names));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace ordkit

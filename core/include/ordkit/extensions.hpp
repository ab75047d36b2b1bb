// Optional abilities. A component gains one by deriving from its class beside its interface.
#pragma once

#include <cstddef>

#include "ordkit/interfaces.hpp"

namespace ordkit {

/// For a component that reads only some of its columns. New rows may then lack the others.
class UsedColumns {
public:
  virtual ~UsedColumns() = default;

  [[nodiscard]] virtual bool uses(std::size_t column) const noexcept = 0;
};

/// True unless the component says otherwise.
inline bool uses_column(const Fitted& component, std::size_t column) {
  const auto* used = dynamic_cast<const UsedColumns*>(&component);
  return used == nullptr || used->uses(column);
}

}  // namespace ordkit

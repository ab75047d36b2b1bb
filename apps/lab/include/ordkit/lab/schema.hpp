// The columns that a model was fitted on, and what it takes to read new rows as it read those.
#pragma once

#include <string>
#include <vector>

#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

struct ColumnType {
  std::string name{};
  ColumnKind kind = ColumnKind::number;
  Dictionary categories{};
  TimeFormat time{};
  bool is_used = true;  ///< If not, new rows may lack it.
  NumberFormat number{};

  /// "number", "category", "date", "time of day" or "duration".
  [[nodiscard]] std::string_view kind_name() const;
  /// One of its numbers or times, as in a message.
  [[nodiscard]] std::string show(double value) const;
};

using Schema = std::vector<ColumnType>;

Schema schema_of(const Frame& frame);
std::vector<std::string> names_of(const Schema& schema);
/// Those that new rows need.
std::vector<std::string> used_names(const Schema& schema);

}  // namespace ordkit::lab

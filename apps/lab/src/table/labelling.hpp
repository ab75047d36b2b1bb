// Reads the columns that say something about each row: its target, weight, time and group.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ordkit/lab/table.hpp"
#include "sources/source.hpp"
#include "table/target.hpp"

namespace ordkit::lab {

/// Which of a source's columns play those parts.
struct Roles {
  /// Throws `UsageError` if a name is unknown, or if the target has a second part.
  Roles(const ColumnFinder& columns, const TableOptions& options);

  [[nodiscard]] bool has(std::size_t column) const {
    return column == target || column == weight || column == time || column == group;
  }

  std::size_t target;
  std::optional<std::size_t> weight, time, group;
};

/// Picks the rows that have a target and a weight above 0, and counts the others.
class UsableRows {
public:
  std::vector<std::size_t> among(const std::vector<Rank>& ranks,
                                 const std::optional<Column>& weights, const Origin& origin);
  /// Throws if there were none.
  void tell(const std::string& target, const std::string& source, const Context& context) const;

private:
  std::size_t usable_ = 0, unlabelled_ = 0, weightless_ = 0;
};

/// A group's key is a hash of its name in any spelling, so that it does not depend on the other
/// rows.
RowKeys read_groups(const Column& column, const Origin& origin, const ReadOptions& options);

class LabelledRows {
public:
  /// Reads all the rows.
  LabelledRows(Source& source, std::vector<Request> features, const Roles& roles,
               const Context& context);

  [[nodiscard]] Target target() const { return {target_, features_.origin, read_}; }

  /// The rows that have a target and a weight above 0. Their features are as the source gave them.
  Table into_table(Levels levels, const TableOptions& options, const Context& context) &&;

private:
  Frame features_;
  Column target_;
  std::optional<Column> weight_, time_, group_;
  ReadOptions read_;
};

}  // namespace ordkit::lab

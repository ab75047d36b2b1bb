// Reads new rows as the training rows were read: finds a schema's columns in a source by name, and
// gives each its kind and its categories' codes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ordkit/lab/schema.hpp"
#include "ordkit/matrix.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

enum class Unseen : std::uint8_t { warn, expected };

class Binding {
public:
  /// Throws if the source lacks a column that is used.
  Binding(Schema schema, const Source& source, Unseen unseen = Unseen::warn);

  [[nodiscard]] const std::vector<Request>& requests() const { return requests_; }

  /// From a batch that answers `requests` to one with exactly the schema's columns.
  Frame conform(Frame batch, const Context& context);

private:
  [[nodiscard]] Categories match_categories(const ColumnType& type, Column column,
                                            const Origin& origin, const Context& context);
  /// The type learns the order that the dates show, for the batches that follow.
  [[nodiscard]] Times match_times(ColumnType& type, Column column, const Origin& origin,
                                  const Context& context) const;
  void warn_of_unseen(const Column& column, const std::vector<Code>& matches, const Origin& origin,
                      const Context& context);

  Schema schema_;
  ReadOptions options_;
  Unseen unseen_;
  std::vector<Request> requests_;
  std::set<std::pair<std::string, std::string>> warned_of_;  ///< Column and category.
};

/// All of a source's rows, with exactly the schema's columns.
Frame read_conformed(Source& source, const Schema& schema, const Context& context,
                     Unseen unseen = Unseen::warn);

/// Rows in memory, as a component that was fitted on the schema takes them.
Matrix features_for(const Schema& schema, Frame frame, const Context& context, Unseen unseen);

}  // namespace ordkit::lab

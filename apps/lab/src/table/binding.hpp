// Reads new rows as the training rows were read: finds a schema's columns in a source by name, and
// gives each its kind and its categories' codes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ordkit/lab/schema.hpp"
#include "ordkit/matrix.hpp"
#include "sources/source.hpp"
#include "table/novelty.hpp"

namespace ordkit::lab {

class Binding {
public:
  /// Throws if the source lacks a column that is used. It borrows the summaries, if there are any.
  Binding(Schema schema, std::span<const ColumnSummary> summaries, const Source& source);
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() = default;

  [[nodiscard]] const std::vector<Request>& requests() const { return requests_; }

  /// From a batch that answers `requests` to one with exactly the schema's columns.
  Frame conform(Frame batch, const Context& context);

  /// After the last batch.
  void warn_of_unlike_rows(const Context& context) const { novelty_.tell(context); }

private:
  [[nodiscard]] Categories match_categories(std::size_t j, Column column, const Origin& origin);
  /// The type learns the form that the times show, for the batches that follow.
  [[nodiscard]] Times match_times(ColumnType& type, Column column, const Origin& origin,
                                  const Context& context) const;

  Schema schema_;
  ReadOptions options_;
  std::vector<Request> requests_;
  Novelty novelty_;
};

/// All of a source's rows, with exactly the schema's columns. Warns of those unlike training.
Frame read_conformed(Source& source, const Schema& schema, std::span<const ColumnSummary> summaries,
                     const Context& context);

/// Rows of a table that was read before, as a component that was fitted on the schema takes them.
Matrix features_for(const Schema& schema, Frame frame, const Context& context);

}  // namespace ordkit::lab

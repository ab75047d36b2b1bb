// Reads new rows as the training rows were read: finds a schema's columns in a source by name, and
// gives each its kind and its categories' codes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ordkit/lab/schema.hpp"
#include "sources/source.hpp"
#include "table/novelty.hpp"

namespace ordkit::lab {

/// For the columns that are used, in the schema's order. Throws if any is absent.
std::vector<Request> requests_for(const Schema& schema, const ColumnFinder& columns);

class Binding {
public:
  /// It borrows the summaries, if there are any.
  Binding(Schema schema, std::span<const ColumnSummary> summaries, ReadOptions options);
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() = default;

  /// From a batch that answers `requests_for` to one with exactly the schema's columns.
  Frame conform(Frame batch, const Context& context);
  /// Some cells of the schema's column j.
  Column conform(std::size_t j, Column column, const Origin& origin, const Context& context);

  /// It has seen each whole batch.
  Novelty& novelty() { return novelty_; }

private:
  /// Without a unit from training, the first that comes holds for the batches that follow.
  [[nodiscard]] Numbers match_numbers(std::size_t j, Column column, const Origin& origin);
  [[nodiscard]] Categories match_categories(std::size_t j, Column column, const Origin& origin);
  /// The type learns the form that the times show, for the batches that follow.
  [[nodiscard]] Times match_times(ColumnType& type, Column column, const Origin& origin,
                                  const Context& context) const;

  Schema schema_;
  ReadOptions options_;
  std::span<const ColumnSummary> summaries_;
  Novelty novelty_;
};

}  // namespace ordkit::lab

// Reads new rows as the training rows were read: finds a schema's columns in a source by name, and
// gives each its kind and its categories' codes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "ordkit/lab/schema.hpp"
#include "ordkit/matrix.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

enum class Unseen : std::uint8_t { warn, expected };

class Binding {
public:
  /// Throws if the source lacks a column that is used.
  Binding(Schema schema, const Source& source);

  [[nodiscard]] const std::vector<Request>& requests() const { return requests_; }

  /// From a batch that answers `requests` to one with exactly the schema's columns.
  Frame conform(Frame batch, const Context& context);

  /// After the last batch: a warning for each column that had categories which the schema lacks.
  void warn_of_unseen(const Context& context) const;

private:
  struct UnseenCells {
    std::string first{};  ///< Its place and text.
    std::size_t rows = 0;
  };

  [[nodiscard]] Categories match_categories(std::size_t j, Column column, const Origin& origin);
  /// The type learns the form that the times show, for the batches that follow.
  [[nodiscard]] Times match_times(ColumnType& type, Column column, const Origin& origin,
                                  const Context& context) const;

  Schema schema_;
  ReadOptions options_;
  std::vector<Request> requests_;
  std::vector<UnseenCells> unseen_;  ///< For each column.
  std::size_t rows_ = 0;
};

/// All of a source's rows, with exactly the schema's columns.
Frame read_conformed(Source& source, const Schema& schema, const Context& context,
                     Unseen unseen = Unseen::warn);

/// Rows in memory, as a component that was fitted on the schema takes them.
Matrix features_for(const Schema& schema, Frame frame, const Context& context, Unseen unseen);

}  // namespace ordkit::lab

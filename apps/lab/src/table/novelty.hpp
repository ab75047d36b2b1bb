// Watches new rows for what training never showed, since a model answers those as confidently as
// any other. docs/tables.md has the rules.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/summary.hpp"
#include "ordkit/matrix.hpp"
#include "table/watch.hpp"

namespace ordkit::lab {

class Novelty {
public:
  /// It borrows both. Without summaries, only unseen categories are told of.
  Novelty(const Schema& schema, std::span<const ColumnSummary> summaries);

  /// Rows with exactly the schema's columns.
  void add(const Frame& rows, const Context& context);
  /// Rows as a matrix of features. `first_row` is the caller's index of the first, for messages.
  void add(const MatrixView& rows, std::size_t first_row);
  /// Counts rows with an unseen category, whose name the rows above have lost. `cell` is the first
  /// one's place and text.
  void add_unseen(std::size_t column, std::size_t rows, std::string cell);

  /// Of the rows so far. No column gets a second warning.
  void tell(const Context& context);
  /// Forgets the rows, and what was told of them.
  void restart();

private:
  struct Cells {
    std::size_t rows = 0;
    std::size_t first_line = 0;
    std::string first{};  ///< Its place and text.
  };

  struct Findings {
    Cells far{}, unseen{};
    bool is_noted = false, is_told = false;
  };

  void add_column(const Frame& rows, std::size_t j);
  void add_far(std::size_t column, double value, std::size_t line);
  void add_empty_row(std::size_t line);

  [[nodiscard]] std::string share(std::size_t rows) const;
  [[nodiscard]] bool is_unusual(std::size_t rows, double usual_share) const;
  [[nodiscard]] std::string range(std::size_t column) const;
  /// Each is empty if there is nothing to say.
  [[nodiscard]] std::string about_column(std::size_t column, const Context& context);
  [[nodiscard]] std::string about_unseen(std::size_t column, const Context& context);

  const Schema& schema_;
  std::span<const ColumnSummary> summaries_;
  Watch watch_;
  std::vector<Findings> findings_;
  std::vector<std::size_t> used_;  ///< The columns that are used, if there are summaries.
  Origin origin_;                  ///< Without its lines.
  Cells empty_rows_;
  bool are_empty_rows_told_ = false;
  bool are_empty_rows_rare_ = false;
  std::size_t rows_ = 0;
};

}  // namespace ordkit::lab

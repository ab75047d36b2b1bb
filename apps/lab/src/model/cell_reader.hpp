// Turns a caller's cells into a model's features. It reads plain cells itself, without allocating,
// and hands all others to a `Binding`.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ordkit/lab/predictor.hpp"
#include "table/binding.hpp"

namespace ordkit::lab {

class CellReader {
public:
  /// It borrows the schema and the binding.
  CellReader(const Schema& schema, const std::vector<Request>& requests, std::size_t columns,
             const ReadOptions& options, char usual_decimal_mark, Binding& binding);

  /// Whether `count` rows of the caller's already lie just as `read` would write them.
  [[nodiscard]] bool are_features(const NumberRows& rows, std::size_t count) const {
    return is_all_one_run_ && rows.column_step == 1 &&
           (count == 1 || std::cmp_equal(rows.row_step, schema_.size()));
  }

  // The features of `count` rows from `first` on. They last until the next call.
  MatrixView read(std::span<const Cell> cells, std::size_t first, std::size_t count,
                  const Context& context);
  MatrixView read(const NumberRows& rows, std::size_t first, std::size_t count,
                  const Context& context);

private:
  struct Link {
    std::size_t given;    ///< Among the bound columns.
    std::size_t feature;  ///< In the schema.
    const Dictionary* categories;
    bool has_decimal_points;
    bool takes_numbers;
    std::vector<double> markers;  ///< The numbers that stand for a missing value.

    /// The feature, if the cell needs none of the rules for reading.
    [[nodiscard]] std::optional<double> read_plainly(const Cell& cell) const;
  };

  /// Columns that take any number as it is, and are neighbours for the caller and in the schema.
  struct Run {
    std::size_t given, feature, count;
  };

  /// A row and a link.
  using Place = std::pair<std::size_t, std::size_t>;

  void add(Link link);
  template <class CellAt>
  bool copy_runs(const CellAt& cell_at, std::size_t row, double* written) const;
  template <class CellAt>
  void read_by_the_rules(std::span<Place> places, const CellAt& cell_at, std::size_t first_row,
                         const Context& context);
  template <class CellAt>
  MatrixView read_rows(const CellAt& cell_at, std::size_t first, std::size_t count,
                       const Context& context);

  const Schema& schema_;
  std::size_t columns_;
  char usual_decimal_mark_;
  Binding& binding_;
  std::vector<Link> links_;
  std::vector<Run> runs_;
  std::vector<std::size_t> links_in_no_run_;
  bool is_all_one_run_ = false;  ///< The first bound columns are the features, in their order.
  std::vector<double> features_;
};

}  // namespace ordkit::lab

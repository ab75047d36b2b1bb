// A table as the `Dataset` that components take.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ordkit/lab/model.hpp"
#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// Those rows of the table, without their features.
Table labels_of(const Table& table, std::span<const std::size_t> rows);

/// It borrows from the options.
class TrainingRows {
public:
  TrainingRows(Table table, const FitOptions& options, const Context& context);
  /// Those rows, and only the categories that they have.
  TrainingRows(const Table& table, std::span<const std::size_t> rows, const FitOptions& options,
               const Context& context);
  TrainingRows(const TrainingRows&) = delete;
  TrainingRows& operator=(const TrainingRows&) = delete;
  ~TrainingRows() = default;

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }
  /// Without its features, which have become the matrix.
  [[nodiscard]] const Table& table() const { return table_; }

private:
  void lay_out(const FitOptions& options);

  Table table_;
  Schema schema_;
  Matrix features_;
  Matrix balanced_costs_;
  std::vector<const char*> names_, labels_;
  std::vector<std::vector<const char*>> categories_;
  std::vector<ColumnInfo> columns_;
  Dataset data_;
};

}  // namespace ordkit::lab

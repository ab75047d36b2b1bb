// A table as the `Dataset` that components take.
#pragma once

#include <string>
#include <vector>

#include "ordkit/lab/model.hpp"
#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// It borrows from the options.
class TrainingRows {
public:
  TrainingRows(Table table, const FitOptions& options, const Context& context);
  TrainingRows(const TrainingRows&) = delete;
  TrainingRows& operator=(const TrainingRows&) = delete;
  ~TrainingRows() = default;

  [[nodiscard]] const Dataset& data() const { return data_; }

private:
  Table table_;  ///< Without its features, which become the matrix.
  Schema schema_;
  Matrix features_;
  std::vector<const char*> names_, labels_;
  std::vector<std::vector<const char*>> categories_;
  std::vector<ColumnInfo> columns_;
  Dataset data_;
};

}  // namespace ordkit::lab

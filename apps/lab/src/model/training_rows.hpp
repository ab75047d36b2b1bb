// Some of a table's rows, as the `Dataset` that components take.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "ordkit/lab/encoding.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// It borrows from the table and the options.
class TrainingRows {
public:
  TrainingRows(const Table& table, std::span<const std::size_t> rows, const Encoding& encoding,
               const FitOptions& options);
  TrainingRows(const TrainingRows&) = delete;
  TrainingRows& operator=(const TrainingRows&) = delete;
  ~TrainingRows() = default;

  [[nodiscard]] const Dataset& data() const { return data_; }

private:
  Features features_;
  std::vector<Rank> ranks_;
  std::vector<double> weights_;
  std::vector<std::int64_t> times_, groups_;
  std::vector<std::string> names_;
  std::vector<const char*> name_pointers_, label_pointers_;
  std::vector<std::int32_t> sources_;
  Dataset data_;
};

}  // namespace ordkit::lab

// Why a row gets its level: Shapley values (Shapley, 1953; Štrumbelj and Kononenko, 2014) against
// a typical row. They are found by predicting, and so serve any model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

/// The mean of the level values under each row's probabilities, or without those, its level's
/// value.
std::vector<double> expected_levels(const Model& model, MatrixView features,
                                    const Context& context);

/// It borrows the model.
class Reasons {
public:
  /// A row that differs from the typical one in no more columns than this gets exact values.
  static constexpr std::size_t most_exact = 10;

  /// Throws if the model has no summaries of its columns.
  Reasons(const Model& model, std::uint64_t seed, const Context& context);

  /// Of medians and commonest categories.
  [[nodiscard]] const std::vector<double>& typical_row() const { return typical_; }
  /// Its expected level.
  [[nodiscard]] double base() const { return base_; }
  /// The places in the schema of the columns that the model uses.
  [[nodiscard]] const std::vector<std::size_t>& columns() const { return columns_; }
  /// "base", and then those columns' names, made unlike it.
  [[nodiscard]] std::vector<std::string> names() const;

  /// Rows by `columns()`. A row's values add up to its expected level, less the base.
  [[nodiscard]] Matrix of(MatrixView features, const Context& context) const;

private:
  class Game;

  const Model& model_;
  std::vector<double> typical_;
  double base_ = 0;
  std::vector<std::size_t> columns_;
  std::vector<std::vector<std::size_t>> orders_;  ///< Of `columns_`. Every row meets the same ones.
};

}  // namespace ordkit::lab

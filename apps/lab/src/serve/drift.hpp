// How far each column of new rows has moved from training: the largest change in the share of rows
// that lie below some value, that have some category, or that are missing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/host/json.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

/// It borrows the model, and watches no column if that has no summaries.
class Drift {
public:
  /// The weight of the rows in each bin of each column.
  using Counts = std::vector<double>;

  explicit Drift(const Model& model);

  [[nodiscard]] Counts no_counts() const { return Counts(bins_); }

  /// `weights` has one for each row of the features.
  void add(MatrixView features, std::span<const std::size_t> rows, std::span<const double> weights,
           Counts& counts, const Context& context) const;

  /// For each column, the furthest first: "column", "drift" (a share), "beyond_noise" and "change"
  /// (a phrase). The counts are worth `rows` independent rows.
  [[nodiscard]] Json report(const Counts& counts, double rows) const;

private:
  /// Its bins are: missing; then for numbers, below and at each mark, and above the last; or for
  /// categories, the unseen, the rare, and each common one.
  struct Watched {
    std::size_t column = 0;
    std::size_t first_bin = 0;
    std::size_t bins = 0;
    std::vector<double> marks{};        ///< The distinct quantiles.
    std::vector<std::size_t> common{};  ///< Codes.
    std::vector<std::uint8_t> bin_of_code{};

    [[nodiscard]] std::size_t bin_of(double cell) const;
  };
  class Judge;

  const Model& model_;
  std::vector<Watched> watched_;
  std::size_t bins_ = 0;
  double training_rows_ = 0;
};

}  // namespace ordkit::lab

// Explains any model from outside, by changing one of the user's columns and predicting again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/host/json.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

struct ProbeOptions {
  std::size_t rows = 2'000;  ///< A larger table is sampled.
  std::size_t shuffles = 5;
  std::uint64_t seed = 0;
};

class Probe {
public:
  /// `table` may be on a wider scale than the model, and may have no ranks if only `effects` is
  /// wanted.
  Probe(const Model& model, const Table& table, std::span<const std::size_t> rows,
        const ProbeOptions& options, Context context);

  [[nodiscard]] std::size_t rows() const { return features_.rows(); }
  [[nodiscard]] double mean_error() const { return mean_error(features_); }

  /// Permutation importance (Breiman, 2001): how much the MAE rises when a column is shuffled.
  [[nodiscard]] Json importance() const;

  /// The mean change in each level's probability: per standard deviation or step of a numeric
  /// column, from the first category to each other common one, and from missing to a typical value.
  [[nodiscard]] Json effects() const;

private:
  [[nodiscard]] double mean_error(const Matrix& features) const;
  /// Each level's mean probability; or its share of the predictions, if the model has none.
  [[nodiscard]] std::vector<double> mean_shares(const Matrix& features) const;
  [[nodiscard]] Json effect(std::size_t column, const std::string& change,
                            const std::vector<double>& from, std::vector<double> to) const;
  /// `mean_shares`, with one column's cells replaced by `scale * cell + shift`. With a scale of 0,
  /// missing ones are too.
  [[nodiscard]] std::vector<double> shares_with(std::size_t column, double scale,
                                                double shift) const;
  [[nodiscard]] Json numeric_effects(std::size_t column) const;
  [[nodiscard]] Json category_effects(std::size_t column) const;

  const Model& model_;
  ProbeOptions options_;
  Context context_;
  Matrix features_;
  std::vector<double> truths_;   ///< Level values.
  std::vector<double> weights_;  ///< They sum to 1.
};

}  // namespace ordkit::lab

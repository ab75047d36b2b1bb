// The rows on which a model is explained from outside, by changing a column and predicting again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

struct Sample {
  static constexpr std::size_t usual_rows = 2'000;

  /// At most `most` of `rows`. `table` may be on a wider scale than the model, or have no ranks.
  Sample(const Model& model, const Table& table, std::span<const std::size_t> rows,
         std::size_t most, std::uint64_t seed, const Context& context);

  void keep(std::span<const std::size_t> rows);

  /// As many rows again, each about as often as its weight says. With equal weights, each once.
  [[nodiscard]] std::vector<std::size_t> drawn_by_weight() const;

  Matrix features;
  std::vector<double> truths;   ///< Level values.
  std::vector<double> weights;  ///< They sum to 1.
};

}  // namespace ordkit::lab

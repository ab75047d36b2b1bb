// Seeded datasets for tests and benchmarks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <string>
#include <vector>

#include "ordkit/sdk/encoder.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/random.hpp"

namespace ordkit::test {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

struct Rows {
  Rows(Matrix cells, std::vector<Rank> row_ranks, std::size_t levels)
      : features(std::move(cells)), ranks(std::move(row_ranks)) {
    for (std::size_t k = 0; k < levels; ++k) values.push_back(static_cast<double>(k));
    costs = distance_costs(values);
  }

  /// For a mapper.
  static Rows of_scores(std::vector<double> scores, std::vector<Rank> ranks, std::size_t levels) {
    const std::size_t count = scores.size();
    return {Matrix(count, 1, std::move(scores)), std::move(ranks), levels};
  }

  /// Its categories are named c0, c1 and so on.
  void declare_category(std::size_t column, std::size_t count) {
    auto& pointers = name_pointers.emplace_back();
    while (pointers.size() < count) {
      pointers.push_back(names.emplace_back(concat("c", pointers.size())).c_str());
    }
    schema.resize(features.columns());
    schema[column] = {ORDKIT_CATEGORY, 0, count, pointers.data()};
  }

  [[nodiscard]] Dataset data() const {
    return {.features = features,
            .ranks = ranks,
            .level_values = values,
            .costs = costs,
            .weights = weights,
            .times = times,
            .groups = groups,
            .seed = seed,
            .schema = schema};
  }

  Matrix features;
  std::vector<Rank> ranks;
  std::vector<double> values;
  Matrix costs;
  std::vector<double> weights;
  std::vector<std::int64_t> times, groups;
  std::uint64_t seed = 0;
  std::vector<ColumnInfo> schema;
  std::deque<std::string> names;
  std::deque<std::vector<const char*>> name_pointers;
};

inline Matrix normal_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Random random(seed);
  Matrix matrix(rows, columns);
  for (double& cell : matrix.cells()) cell = random.normal();
  return matrix;
}

/// The level rises with the first column, falls with the last, and has logistic noise.
inline Rows synthetic(std::size_t rows, std::size_t columns, std::size_t levels,
                      std::uint64_t seed = 1, double noise = 0.15) {
  Matrix features = normal_matrix(rows, columns, seed);
  Random random(derive_seed(seed, 1));
  std::vector<Rank> ranks;
  for (std::size_t i = 0; i < rows; ++i) {
    const double u = random.uniform(1e-9, 1 - 1e-9);
    const double latent =
        features(i, 0) - 0.5 * features(i, columns - 1) + noise * std::log(u / (1 - u));
    const auto count = static_cast<double>(levels);
    ranks.push_back(static_cast<Rank>(std::clamp((latent + 2) / 4 * count, 0.0, count - 1)));
  }
  return {std::move(features), std::move(ranks), levels};
}

inline Matrix inputs_of(const Encoder& encoder, MatrixView rows) {
  const auto cells = encoder.encode<double>(rows);
  return {rows.rows(), encoder.width(), std::vector(cells.begin(), cells.end())};
}

inline double mean_error(std::span<const Rank> truth, std::span<const Rank> predicted) {
  double sum = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) sum += std::abs(truth[i] - predicted[i]);
  return sum / static_cast<double>(truth.size());
}

}  // namespace ordkit::test

#include "explain/sample.hpp"

#include <cmath>
#include <numeric>

#include "ordkit/sdk/random.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit::lab {
namespace {

void scale_to_sum_1(std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
}

}  // namespace

Sample::Sample(const Model& model, const Table& table, std::span<const std::size_t> rows,
               std::size_t most, std::uint64_t seed, const Context& context) {
  std::vector<std::size_t> chosen(rows.begin(), rows.end());
  if (chosen.size() > most) {
    Random(seed).shuffle(chosen);
    chosen.resize(most);
  }
  features = model.bind(table.features.names(), as_in_memory())
                 .features_of(table.features.select(chosen), context);
  for (const std::size_t row : chosen) {
    if (!table.ranks.empty()) {
      truths.push_back(table.levels.values[static_cast<std::size_t>(table.ranks[row])]);
    }
    weights.push_back(table.weight(row));
  }
  scale_to_sum_1(weights);
}

void Sample::keep(std::span<const std::size_t> rows) {
  features = gather_rows(features, rows);
  truths = gather(truths, rows);
  weights = gather(weights, rows);
  scale_to_sum_1(weights);
}

std::vector<std::size_t> Sample::drawn_by_weight() const {
  std::vector<std::size_t> drawn;
  double reached = 0;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    reached += weights[row] * static_cast<double>(weights.size());
    drawn.resize(static_cast<std::size_t>(std::lround(reached)), row);
  }
  drawn.resize(weights.size(), weights.size() - 1);
  return drawn;
}

}  // namespace ordkit::lab

#include "explain/importance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ordkit/sdk/random.hpp"

namespace ordkit::lab {

Json permutation_importance(const Model& model, const Sample& sample, std::size_t shuffles,
                            std::uint64_t seed, const Context& context) {
  const auto mean_error = [&](const Matrix& features) {
    const std::vector<Rank> ranks = model.component().predict(features, context).ranks;
    double error = 0;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const double predicted = model.levels().values[static_cast<std::size_t>(ranks[i])];
      error += sample.weights[i] * std::abs(predicted - sample.truths[i]);
    }
    return error;
  };
  const double intact = mean_error(sample.features);
  std::vector<Json> columns(model.schema().size());
  context.parallel_for(columns.size(), [&](std::size_t j) {
    if (!model.schema()[j].is_used) return;
    Random random(derive_seed(seed, j));
    Matrix shuffled = sample.features;
    std::vector<double> rises;
    while (rises.size() < shuffles) {
      std::vector<std::size_t> order = sample.drawn_by_weight();
      random.shuffle(order);
      for (std::size_t i = 0; i < order.size(); ++i) shuffled(i, j) = sample.features(order[i], j);
      rises.push_back(mean_error(shuffled) - intact);
    }
    const auto [low, high] = std::ranges::minmax(rises);
    const double mean =
        std::accumulate(rises.begin(), rises.end(), 0.0) / static_cast<double>(rises.size());
    columns[j] = {
        {"column", model.schema()[j].name}, {"mae_increase", mean}, {"low", low}, {"high", high}};
    context.advance(0.7 / static_cast<double>(columns.size()));
  });
  std::erase(columns, Json());
  std::ranges::stable_sort(columns, std::greater{},
                           [](const Json& column) { return column["mae_increase"].get<double>(); });
  return {{"mae", intact}, {"importance", columns}};
}

}  // namespace ordkit::lab

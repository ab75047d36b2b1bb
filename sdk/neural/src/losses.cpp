#include "ordkit/neural/losses.hpp"

#include <numeric>

#include "ordkit/sdk/levels.hpp"

namespace ordkit::neural {

std::vector<float> task_weights(TaskWeights scheme, const Dataset& data) {
  if (scheme == TaskWeights::larger_side) {
    std::vector<float> lambda;
    const double total = total_weight(data);
    double below = 0;
    for (const double weight : level_weights(data)) {
      below += weight;
      lambda.push_back(static_cast<float>(std::sqrt(std::max(below, total - below) / total)));
    }
    lambda.pop_back();
    const float greatest = std::ranges::max(lambda);
    for (float& each : lambda) each /= greatest;
    return lambda;
  }
  constexpr std::array powers{0.0, -0.5, 0.5};
  const double power = powers[static_cast<std::size_t>(scheme)];
  const double rows_per_weight = static_cast<double>(data.rows()) / total_weight(data);
  std::vector<double> counts = level_weights(data);
  counts.pop_back();
  for (double& count : counts) count = std::pow(std::max(count * rows_per_weight, 1.0), power);
  const double mean =
      std::accumulate(counts.begin(), counts.end(), 0.0) / static_cast<double>(counts.size());
  std::vector<float> lambda(counts.size());
  std::ranges::transform(counts, lambda.begin(),
                         [&](double count) { return static_cast<float>(count / mean); });
  return lambda;
}

}  // namespace ordkit::neural

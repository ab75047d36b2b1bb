// What a comparison ranks by: one of the metrics, or the host's own.
#pragma once

#include <string>

#include "ordkit/lab/compare.hpp"

namespace ordkit::lab {

/// It borrows both.
class Criterion {
public:
  Criterion(const CompareOptions& options, const Table& test) : options_(options), test_(test) {}

  [[nodiscard]] std::string name() const {
    return options_.own_metric ? options_.own_metric->name : std::string(name_of(options_.metric));
  }
  [[nodiscard]] bool higher_is_better() const {
    return options_.own_metric ? options_.own_metric->higher_is_better
                               : ordkit::higher_is_better(options_.metric);
  }
  [[nodiscard]] bool needs_probabilities() const {
    return !options_.own_metric && ordkit::needs_probabilities(options_.metric);
  }
  /// NaN where it is undefined.
  [[nodiscard]] double value(const Outcomes& outcomes) const {
    if (!options_.own_metric) {
      return outcomes.value(options_.metric, test_.levels.values, test_.costs);
    }
    Matrix confusion(test_.levels.size(), test_.levels.size());
    for (const auto& [truth, predicted, weight] : outcomes.cells()) {
      confusion(truth, predicted) = weight;
    }
    return options_.own_metric->value(confusion);
  }

private:
  const CompareOptions& options_;
  const Table& test_;
};

}  // namespace ordkit::lab

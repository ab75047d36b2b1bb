// The tree-structured Parzen estimator (Bergstra et al., 2011), one dimension at a time, with the
// constants of Optuna 4. It models the good and the bad trials by densities l and g, draws
// candidates from l, and keeps the one with the largest l / g.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ordkit/sdk/random.hpp"

namespace ordkit::tpe {

struct Dimension {
  double low = 0;
  double high = 1;
  bool log = false;
  bool integer = false;
  std::size_t choices = 0;  ///< If not 0, a value is the index of one of this many choices.
};

using Point = std::vector<double>;

class Sampler {
public:
  Sampler(std::vector<Dimension> dimensions, std::uint64_t seed);

  Point ask();
  /// The point need not have come from `ask`. A failed trial has an infinite loss.
  void tell(Point point, double loss);

private:
  struct Trial {
    Point point;
    double loss;
  };

  [[nodiscard]] std::vector<bool> good_trials() const;

  std::vector<Dimension> dimensions_;
  std::vector<Trial> trials_;
  Random random_;
};

}  // namespace ordkit::tpe

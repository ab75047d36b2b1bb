// The tree-structured Parzen estimator (Bergstra et al., 2011), one dimension at a time, with the
// constants of Optuna 4. It models the good and the bad trials by densities l and g, draws
// candidates from l, and keeps the one with the largest l / g.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ordkit/sdk/random.hpp"
#include "ordkit/search/dimension.hpp"

namespace ordkit::search {

class Tpe {
public:
  Tpe(std::vector<Dimension> dimensions, std::uint64_t seed);

  Point ask();
  /// The point need not have come from `ask`.
  void tell(Trial trial) { trials_.push_back(std::move(trial)); }

private:
  [[nodiscard]] std::vector<bool> good_trials() const;

  std::vector<Dimension> dimensions_;
  std::vector<Trial> trials_;
  Random random_;
};

}  // namespace ordkit::search

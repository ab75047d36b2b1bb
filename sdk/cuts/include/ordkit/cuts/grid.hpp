// Candidate cuts at fixed offsets, and the cost of the rows between any two of them.
#pragma once

#include <cstddef>
#include <vector>

#include "ordkit/dataset.hpp"

namespace ordkit::cuts {

/// `from`, `from + step` and so on, up to `to`.
std::vector<double> offsets_between(double from, double to, double step);

class Grid {
public:
  /// One pass over the rows, with no sorting.
  Grid(const Dataset& data, std::vector<double> offsets);

  [[nodiscard]] const std::vector<double>& offsets() const { return offsets_; }

  /// A stop is a place on the score axis. Stops are numbered from left to right.
  [[nodiscard]] static constexpr std::size_t first_stop() { return 0; }
  [[nodiscard]] std::size_t last_stop() const { return positions_.size() + 1; }
  [[nodiscard]] std::size_t stop(std::size_t cut, std::size_t offset) const {
    return stops_[cut * offsets_.size() + offset];
  }

  /// The cost of predicting `rank` for all rows below a stop.
  [[nodiscard]] double cost_below(std::size_t stop, std::size_t rank, const Matrix& costs) const;

private:
  std::vector<double> offsets_;
  std::vector<double> positions_;
  std::vector<std::size_t> stops_;
  Matrix weight_below_;  ///< By stop and true rank.
};

}  // namespace ordkit::cuts

#include "ordkit/cuts/grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ordkit/sdk/cuts.hpp"

namespace ordkit::cuts {

std::vector<double> offsets_between(double from, double to, double step) {
  // Rounded, so that 0.05 + 9 * 0.05 is exactly 0.5.
  constexpr double precision = 1e9;
  std::vector<double> offsets;
  for (std::size_t i = 0;; ++i) {
    const double offset =
        std::round((from + static_cast<double>(i) * step) * precision) / precision;
    if (offset > to + 1 / precision) return offsets;
    offsets.push_back(offset);
  }
}

Grid::Grid(const Dataset& data, std::vector<double> offsets) : offsets_(std::move(offsets)) {
  std::vector<double> candidates;
  for (std::size_t k = 0; k + 1 < data.levels(); ++k) {
    for (const double offset : offsets_) candidates.push_back(cut_at(data.level_values, k, offset));
  }
  positions_ = candidates;
  std::ranges::sort(positions_);
  for (const double candidate : candidates) {
    stops_.push_back(static_cast<std::size_t>(rank_of(candidate, positions_)));
  }

  weight_below_ = Matrix(last_stop() + 1, data.levels());
  for (std::size_t i = 0; i < data.rows(); ++i) {
    const auto reached = static_cast<std::size_t>(rank_of(data.scores()[i], positions_));
    weight_below_(reached + 1, data.rank(i)) += data.weight(i);
  }
  for (std::size_t stop = 1; stop <= last_stop(); ++stop) {
    for (std::size_t y = 0; y < data.levels(); ++y) {
      weight_below_(stop, y) += weight_below_(stop - 1, y);
    }
  }
}

double Grid::cost_below(std::size_t stop, std::size_t rank, const Matrix& costs) const {
  double cost = 0;
  for (std::size_t y = 0; y < costs.rows(); ++y) cost += weight_below_(stop, y) * costs(y, rank);
  return cost;
}

}  // namespace ordkit::cuts

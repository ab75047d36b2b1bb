// Fits a linear model whose slopes must have given signs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace ordkit {

/// Which slopes the best such fit holds at 0, by block principal pivoting (Júdice and Pires, 1994).
/// `signs` has 1, -1, or 0 for a free slope. `solve(is_held)` fits the others, and gives for each
/// of those its estimate, and for each held one how fast the fit would improve as it rose. It is
/// last called with the answer.
template <class Solve>
std::vector<bool> slopes_held_at_zero(std::span<const int> signs, const Solve& solve) {
  constexpr int bold_rounds = 10;
  constexpr int careful_rounds = 100;
  std::vector<bool> is_held(signs.size());
  for (int round = 0;; ++round) {
    const std::vector<double> values = solve(is_held);
    bool has_changed = false;
    for (std::size_t j = 0; j < signs.size(); ++j) {
      const double along = signs[j] * values[j];
      // Changing one at a time cannot cycle, but for rounding; and in the end none is let go.
      if (is_held[j] ? along <= 0 || round > careful_rounds : along >= 0) continue;
      is_held[j] = !is_held[j];
      has_changed = true;
      if (round >= bold_rounds) break;
    }
    if (!has_changed) return is_held;
  }
}

}  // namespace ordkit

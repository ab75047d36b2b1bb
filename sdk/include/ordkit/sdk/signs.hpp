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
  constexpr int patience = 3;
  const std::size_t most_rounds = 100 + 10 * signs.size();
  std::vector<bool> is_held(signs.size());
  std::size_t fewest_wrong = signs.size() + 1;
  int setbacks = 0;
  for (std::size_t round = 0;; ++round) {
    const std::vector<double> values = solve(is_held);
    // Only rounding can bring a cycle. It ends once no slope is let go.
    const bool may_let_go = round < most_rounds;
    std::vector<std::size_t> wrong;
    for (std::size_t j = 0; j < signs.size(); ++j) {
      const double along = signs[j] * values[j];
      if (is_held[j] ? along > 0 && may_let_go : along < 0) wrong.push_back(j);
    }
    if (wrong.empty()) return is_held;
    setbacks = wrong.size() < fewest_wrong ? 0 : setbacks + 1;
    fewest_wrong = std::min(fewest_wrong, wrong.size());
    // Changing all at once is quick, but can cycle. Changing only the first cannot.
    if (setbacks > patience) wrong.resize(1);
    for (const std::size_t j : wrong) is_held[j] = !is_held[j];
  }
}

}  // namespace ordkit

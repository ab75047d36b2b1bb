#include "ordkit/cuts/objective.hpp"

#include <algorithm>
#include <limits>

#include "ordkit/sdk/levels.hpp"

namespace ordkit::cuts {
namespace {

double squared_steps(std::size_t y, std::size_t k) {
  const double steps = static_cast<double>(y) - static_cast<double>(k);
  return steps * steps;
}

}  // namespace

void declare_objective(Parameters& parameters, Goal& goal) {
  parameters.choice(
      "objective", goal, {"cost", "macro-mae", "qwk"},
      "The total cost, MAE with all levels counting equally, or quadratic weighted kappa");
}

Objective::Objective(Goal goal, const Dataset& data)
    : goal_(goal), data_(data), costs_(data.costs), total_weight_(total_weight(data)) {
  if (goal == Goal::macro_mae) {
    weights_ = balanced_weights(data);
    data_.weights = weights_;
    costs_ = distance_costs(data.level_values);
  } else if (goal == Goal::qwk) {
    const std::vector<double> totals = level_weights(data);
    chance_.resize(data.levels());
    for (std::size_t y = 0; y < data.levels(); ++y) {
      for (std::size_t k = 0; k < data.levels(); ++k) {
        costs_(y, k) = squared_steps(y, k);
        chance_[k] += totals[y] / total_weight_ * costs_(y, k);
      }
    }
  }
}

std::vector<double> Objective::solve(const Solver& solver, Matrix costs) const {
  // Adding a constant to every cost moves no optimum.
  const auto [lowest, highest] = std::ranges::minmax(costs.cells());
  for (double& cost : costs.cells()) cost -= lowest;
  return solver(costs, Better{.tolerance = 1e-12 * total_weight_ * (highest - lowest)});
}

Matrix Objective::kappa_costs(double lambda) const {
  Matrix costs = costs_;
  for (std::size_t y = 0; y < costs.rows(); ++y) {
    for (std::size_t k = 0; k < costs.columns(); ++k) costs(y, k) -= lambda * chance_[k];
  }
  return costs;
}

std::vector<double> Objective::minimise(const Solver& solver) const {
  if (goal_ != Goal::qwk) return solve(solver, costs_);

  // 1 - kappa is a ratio A / B of two sums over rows. Dinkelbach (1967): minimise A - lambda B,
  // set lambda to the ratio reached, and repeat until it stops falling.
  std::vector<double> cuts = solve(solver, kappa_costs(1));
  for (double lambda = loss(cuts);;) {
    std::vector<double> next = solve(solver, kappa_costs(lambda));
    const double ratio = loss(next);
    if (ratio <= lambda + 1e-12) cuts = std::move(next);
    if (!(ratio < lambda - 1e-12)) return cuts;
    lambda = ratio;
  }
}

double Objective::loss(const Matrix& confusion) const {
  double cost = 0;
  double by_chance = 0;
  for (std::size_t y = 0; y < confusion.rows(); ++y) {
    for (std::size_t k = 0; k < confusion.columns(); ++k) {
      cost += confusion(y, k) * costs_(y, k);
      if (goal_ == Goal::qwk) by_chance += confusion(y, k) * chance_[k];
    }
  }
  if (goal_ != Goal::qwk) return cost / total_weight_;
  return by_chance > 0 ? cost / by_chance : 0;  // Nothing by chance: one level, predicted rightly.
}

double Objective::loss(std::span<const double> cuts) const {
  Matrix confusion(data_.levels(), data_.levels());
  for (std::size_t i = 0; i < data_.rows(); ++i) {
    const auto predicted = static_cast<std::size_t>(rank_of(data_.scores()[i], cuts));
    confusion(data_.rank(i), predicted) += data_.weight(i);
  }
  return loss(confusion);
}

const char* Objective::name() const {
  if (goal_ == Goal::qwk) return "1 - kappa";
  return goal_ == Goal::cost ? "mean cost" : "macro-MAE";
}

}  // namespace ordkit::cuts

// What the searching mappers minimise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/sdk/parameters.hpp"

namespace ordkit::cuts {

enum class Goal : std::uint8_t { cost, macro_mae, qwk };

void declare_objective(Parameters& parameters, Goal& goal);

/// A total cost, and how far the cuts lie from plain rounding, which settles ties.
struct Loss {
  double cost = 0;
  double deviation = 0;

  friend Loss operator+(Loss a, Loss b) { return {a.cost + b.cost, a.deviation + b.deviation}; }
  bool operator==(const Loss&) const = default;
};

/// Orders losses. Costs that differ only by the rounding of their sums count as equal.
struct Better {
  double tolerance = 0;

  bool operator()(Loss a, Loss b) const {
    return a.cost < b.cost - tolerance ||
           (a.cost <= b.cost + tolerance && a.deviation < b.deviation);
  }
};

class Objective {
public:
  /// Finds the best cuts for costs that are not negative, true rank by predicted rank.
  using Solver = std::function<std::vector<double>(const Matrix& costs, Better better)>;

  Objective(Goal goal, const Dataset& data);
  Objective(const Objective&) = delete;
  Objective& operator=(const Objective&) = delete;
  ~Objective() = default;

  /// The scores and ranks, weighted as the goal asks.
  [[nodiscard]] const Dataset& data() const { return data_; }

  /// The optimum among the cuts that `solver` can reach.
  [[nodiscard]] std::vector<double> minimise(const Solver& solver) const;

  /// The mean cost, or 1 - kappa, of rows weighed by true rank and predicted rank.
  [[nodiscard]] double loss(const Matrix& confusion) const;
  [[nodiscard]] double loss(std::span<const double> cuts) const;

  /// The name of what `loss` gives.
  [[nodiscard]] const char* name() const;

private:
  [[nodiscard]] std::vector<double> solve(const Solver& solver, Matrix costs) const;
  [[nodiscard]] Matrix kappa_costs(double lambda) const;

  Goal goal_;
  Dataset data_;
  std::vector<double> weights_;
  Matrix costs_;
  double total_weight_;
  std::vector<double> chance_;  ///< E_k: the mean of (y - k)^2 over the true ranks.
};

}  // namespace ordkit::cuts

// One offset for all cuts: the best of 0.1 to 0.9, in steps of 0.05.
#include <cmath>
#include <limits>

#include "ordkit/cuts.hpp"

namespace ordkit::cuts {
namespace {

double best_offset(const Grid& grid, const Matrix& costs, Better better) {
  const std::size_t top = costs.rows() - 1;
  double best = 0.5;
  Loss least{.cost = std::numeric_limits<double>::infinity()};
  for (std::size_t g = 0; g < grid.offsets().size(); ++g) {
    // Start with every row at the top rank. Each cut moves the rows below it down by one.
    Loss loss{grid.cost_below(grid.last_stop(), top, costs), std::abs(grid.offsets()[g] - 0.5)};
    for (std::size_t k = 0; k < top; ++k) {
      const std::size_t stop = grid.stop(k, g);
      loss.cost += grid.cost_below(stop, k, costs) - grid.cost_below(stop, k + 1, costs);
    }
    if (better(loss, least)) {
      least = loss;
      best = grid.offsets()[g];
    }
  }
  return best;
}

class Single final : public Mapper {
public:
  static constexpr About about{
      .name = "single", .summary = "Shifts all cuts by one best offset", .takes_weights = true};

  struct Options {
    Goal objective = Goal::cost;

    void declare(Parameters& parameters) { declare_objective(parameters, objective); }
  };

  using Mapper::Mapper;
  Single(const Options& options, const Dataset& data, const Context& /*context*/)
      : Mapper(search(Objective(options.objective, data))) {}

private:
  static Found search(const Objective& objective) {
    const Grid grid(objective.data(), offsets_between(0.1, 0.9, 0.05));
    const auto solver = [&](const Matrix& costs, Better better) {
      return cuts_at(objective.data().level_values, best_offset(grid, costs, better));
    };
    return {objective.minimise(solver), objective};
  }
};

}  // namespace
}  // namespace ordkit::cuts

ORDKIT_EXPORT(ordkit::cuts::Single)

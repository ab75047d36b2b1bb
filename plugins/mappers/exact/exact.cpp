// The best cuts of all, by dynamic programming over the sorted scores in O(N log N + NK).
//
// best[k] is the least loss of the rows so far, with k cuts placed. At each gap between distinct
// scores a cut may be placed, best[k + 1] = best[k]; then each row adds its cost at rank k.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "ordkit/cuts.hpp"

namespace ordkit::cuts {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class Sweep {
public:
  Sweep(const Dataset& data, const Context& context)
      : rows_(data.rows()), rounding_(cuts_at(data.level_values, 0.5)) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      rows_[i] = {.score = data.scores()[i], .weight = data.weight(i), .rank = data.rank(i)};
    }
    const std::span rows(rows_);
    const std::array halves{rows.first(rows.size() / 2), rows.subspan(rows.size() / 2)};
    std::ranges::nth_element(rows, halves[1].begin(), {}, score_of);
    context.parallel_for(2,
                         [&](std::size_t half) { std::ranges::sort(halves[half], {}, score_of); });
    for (std::size_t k = 0; k < rounding_.size(); ++k) {
      steps_.push_back(data.level_values[k + 1] - data.level_values[k]);
    }
  }

  [[nodiscard]] std::vector<double> best_cuts(const Matrix& costs, Better better,
                                              const Context& context) const {
    const std::size_t cuts = rounding_.size();
    std::vector<Loss> best(cuts + 1, Loss{.cost = infinity});
    best[0] = {};
    std::vector<bool> placed((rows_.size() + 1) * cuts);

    // Gap g lies just below row g.
    for (std::size_t g = 0; g <= rows_.size(); ++g) {
      if (g % 65'536 == 0) context.check_cancelled();
      if (const Gap gap = gap_at(g); gap.below < gap.above) {
        for (std::size_t k = 0; k < cuts; ++k) {
          if (best[k].cost > best[k + 1].cost + better.tolerance) continue;
          const double deviation = std::abs(position(gap, k) - rounding_[k]) / steps_[k];
          if (const Loss loss = best[k] + Loss{.deviation = deviation}; better(loss, best[k + 1])) {
            best[k + 1] = loss;
            placed[g * cuts + k] = true;
          }
        }
      }
      if (g == rows_.size()) break;
      const auto cost = costs.row(rows_[g].rank);
      for (std::size_t k = 0; k <= cuts; ++k) best[k].cost += rows_[g].weight * cost[k];
    }
    return trace_back(placed);
  }

private:
  struct Row {
    double score;
    double weight;
    std::size_t rank;
  };

  static constexpr auto score_of = [](const Row& row) { return row.score; };

  struct Gap {
    double below;
    double above;
  };

  [[nodiscard]] Gap gap_at(std::size_t g) const {
    return {g > 0 ? rows_[g - 1].score : -infinity, g < rows_.size() ? rows_[g].score : infinity};
  }

  /// Plain rounding if that falls in the gap, else its middle; past the last row, half a step out.
  [[nodiscard]] double position(Gap gap, std::size_t k) const {
    if (gap.below < rounding_[k] && rounding_[k] <= gap.above) return rounding_[k];
    if (gap.below == -infinity) return gap.above - steps_[k] / 2;
    const double middle =
        gap.above == infinity ? gap.below + steps_[k] / 2 : gap.below / 2 + gap.above / 2;
    return middle > gap.below ? middle : std::nextafter(gap.below, infinity);
  }

  [[nodiscard]] std::vector<double> trace_back(const std::vector<bool>& placed) const {
    std::vector<double> cuts(rounding_.size());
    std::size_t g = rows_.size();
    for (std::size_t k = cuts.size(); k-- > 0;) {
      while (!placed[g * cuts.size() + k]) --g;
      cuts[k] = position(gap_at(g), k);
    }
    std::ranges::sort(cuts);  // Cuts that share a gap may be out of order within it.
    return cuts;
  }

  std::vector<Row> rows_;
  std::vector<double> rounding_;
  std::vector<double> steps_;
};

class Exact final : public Mapper {
public:
  static constexpr About about{
      .name = "exact",
      .summary = "The best cuts over all positions, by dynamic programming",
      .takes_weights = true};

  struct Options {
    Goal objective = Goal::cost;

    void declare(Parameters& parameters) { declare_objective(parameters, objective); }
  };

  using Mapper::Mapper;
  Exact(const Options& options, const Dataset& data, const Context& context)
      : Mapper(search(Objective(options.objective, data), context)) {}

private:
  static Found search(const Objective& objective, const Context& context) {
    const Sweep sweep(objective.data(), context);
    const auto solver = [&](const Matrix& costs, Better better) {
      return sweep.best_cuts(costs, better, context);
    };
    return {objective.minimise(solver), objective};
  }
};

}  // namespace
}  // namespace ordkit::cuts

ORDKIT_EXPORT(ordkit::cuts::Exact)

// One offset for each cut, searched by the tree-structured Parzen estimator (Bergstra et al.,
// 2011).
#include <algorithm>
#include <cmath>
#include <limits>

#include "ordkit/cuts.hpp"
#include "ordkit/search.hpp"

namespace ordkit::cuts {
namespace {

/// Each level's scores in order, so that a trial costs binary searches and not a pass over the
/// rows.
class SortedScores {
public:
  explicit SortedScores(const Dataset& data) : levels_(data.levels()) {
    for (std::size_t i = 0; i < data.rows(); ++i) {
      levels_[data.rank(i)].push_back({data.scores()[i], data.weight(i)});
    }
    for (std::vector<Row>& rows : levels_) {
      std::ranges::sort(rows, {}, &Row::score);
      rows.push_back({std::numeric_limits<double>::infinity(), 0});
      double below = 0;
      for (Row& row : rows) below += std::exchange(row.weight_below, below);
    }
  }

  [[nodiscard]] Matrix confusion(std::span<const double> cuts) const {
    Matrix weights(levels_.size(), levels_.size());
    for (std::size_t y = 0; y < levels_.size(); ++y) {
      auto from = levels_[y].begin();
      const auto last = levels_[y].end() - 1;
      for (std::size_t k = 0; k <= cuts.size(); ++k) {
        const auto to =
            k < cuts.size() ? std::ranges::lower_bound(from, last, cuts[k], {}, &Row::score) : last;
        weights(y, k) = to->weight_below - from->weight_below;
        from = to;
      }
    }
    return weights;
  }

private:
  struct Row {
    double score;
    double weight_below;
  };

  std::vector<std::vector<Row>> levels_;
};

class Tpe final : public Mapper {
public:
  static constexpr About about{.name = "tpe",
                               .summary = "An offset for each cut, by Bayesian search",
                               .takes_weights = true};

  struct Options {
    std::size_t trials = 100;
    Goal objective = Goal::cost;

    void declare(Parameters& parameters) {
      parameters.integer("trials", trials, "Sets of cuts to try, from plain rounding on")
          .range(1, 10'000);
      declare_objective(parameters, objective);
    }
  };

  using Mapper::Mapper;
  Tpe(const Options& options, const Dataset& data, const Context& context)
      : Mapper(find_cuts(options.trials, Objective(options.objective, data), context)) {}

private:
  static Found find_cuts(std::size_t trials, const Objective& objective, const Context& context) {
    const Dataset& data = objective.data();
    const SortedScores scores(data);
    const std::size_t count = data.levels() - 1;
    search::Tpe sampler(std::vector<search::Dimension>(count), data.seed);

    std::vector<double> best;
    Loss least{.cost = std::numeric_limits<double>::infinity()};
    Series history{.name = "search",
                   .x_label = "trial",
                   .y_label = objective.name(),
                   .lines = {{"best so far", {}}}};
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const search::Point offsets = trial == 0 ? search::Point(count, 0.5) : sampler.ask();
      std::vector<double> cuts(count);
      Loss loss;
      for (std::size_t k = 0; k < count; ++k) {
        cuts[k] = cut_at(data.level_values, k, offsets[k]);
        loss.deviation += std::abs(offsets[k] - 0.5);
      }
      loss.cost = objective.loss(scores.confusion(cuts));
      sampler.tell({offsets, loss.cost});
      if (Better{.tolerance = 1e-12 * std::abs(loss.cost)}(loss, least)) {
        least = loss;
        best = cuts;
      }
      history.x.push_back(static_cast<double>(trial + 1));
      history.lines[0].values.push_back(least.cost);
      context.advance(1 / static_cast<double>(trials));
    }
    Found found(best, objective);
    found.report.series(history);
    return found;
  }
};

}  // namespace
}  // namespace ordkit::cuts

ORDKIT_EXPORT(ordkit::cuts::Tpe)

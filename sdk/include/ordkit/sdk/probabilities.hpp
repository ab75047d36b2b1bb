// From cumulative probabilities to level probabilities, and from those to a decision.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "ordkit/interfaces.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/parameters.hpp"

namespace ordkit {

/// p_k = q_(k-1) - q_k for q_k = P(y > k). Where q rises, it is held at its running minimum.
inline void probabilities_from_exceedance(std::span<const double> q, std::span<double> p) {
  double above = 1;
  for (std::size_t k = 0; k < q.size(); ++k) {
    const double next = std::clamp(q[k], 0.0, above);
    p[k] = above - next;
    above = next;
  }
  p[q.size()] = above;
}

/// Sorting mends a crossing of P(y > k), and only moves it closer to any truth that is in order.
inline void sort_exceedance(std::span<double> q) {
  if (!std::ranges::is_sorted(q, std::greater{}) && all_finite(q)) {
    std::ranges::sort(q, std::greater{});
  }
}

/// Turns log-probabilities, known up to a constant, into probabilities.
inline void softmax(std::span<double> values) {
  const double largest = std::ranges::max(values);
  double total = 0;
  for (double& value : values) total += value = std::exp(value - largest);
  for (double& value : values) value /= total;
}

enum class DecisionRule : std::uint8_t { cost, mode };

inline void declare_decision(Parameters& parameters, DecisionRule& rule) {
  parameters.choice("decision", rule, {"cost", "mode"},
                    "Predict the level of least expected cost, or the most probable one");
}

/// Chooses a rank from a row's probabilities. Ties go to the lower rank.
class Decision {
public:
  Decision(DecisionRule rule, const Dataset& data) : rule_(rule) {
    if (rule == DecisionRule::cost && !has_distance_costs(data)) {
      costs_.assign(data.costs.cells().begin(), data.costs.cells().end());
    } else if (rule == DecisionRule::mode && data.balanced) {
      // The mode is the cheapest level when every mistake costs the same.
      Matrix mistakes(data.levels(), data.levels(), 1);
      for (std::size_t k = 0; k < data.levels(); ++k) mistakes(k, k) = 0;
      rule_ = DecisionRule::cost;
      costs_ = balanced_costs(std::move(mistakes), data).release();
    }
    if (data.has_directions() && !follows_the_distribution(data.levels())) {
      const char* const costs =
          data.balanced ? "--balance" : "a --cost that is not one convex function of the distance";
      throw Error("cannot keep the level monotone with ",
                  rule == DecisionRule::mode ? "decision=mode" : costs,
                  "; a regressor with a mapper can, as in boost+exact");
    }
  }

  explicit Decision(Reader& in)
      : rule_(in.choice(DecisionRule::mode)), costs_(in.vector<double>()) {
    Reader::require(costs_.empty() || costs_.size() == in.levels() * in.levels(), "the costs");
  }

  void save(Writer& out) const { out.write(rule_, costs_); }

  [[nodiscard]] Rank choose(std::span<const double> p) const {
    if (rule_ == DecisionRule::mode) {
      return static_cast<Rank>(std::ranges::max_element(p) - p.begin());
    }
    return costs_.empty() ? median(p) : cheapest(p);
  }

  /// Writes the ranks, from the probabilities beside them.
  void decide_in_place(const PredictionView& out) const {
    for (std::size_t i = 0; i < out.ranks.size(); ++i) out.ranks[i] = choose(out.row(i));
  }

  [[nodiscard]] Prediction decide(Matrix probabilities) const {
    std::vector<Rank> ranks(probabilities.rows());
    decide_in_place({ranks, probabilities.cells(), probabilities.columns()});
    return {.ranks = std::move(ranks), .probabilities = std::move(probabilities)};
  }

private:
  /// Whether the choice never falls as probability moves upward. That holds if each step up saves
  /// the more, the higher the truth is.
  [[nodiscard]] bool follows_the_distribution(std::size_t levels) const {
    if (rule_ == DecisionRule::mode) return levels == 2;
    const MatrixView costs(costs_.data(), costs_.empty() ? 0 : levels, levels);
    for (std::size_t truth = 1; truth < costs.rows(); ++truth) {
      for (std::size_t k = 1; k < levels; ++k) {
        const double here = costs(truth, k) + costs(truth - 1, k - 1);
        if (here > (1 + 1e-12) * (costs(truth, k - 1) + costs(truth - 1, k))) return false;
      }
    }
    return true;
  }

  /// The median minimises the expected distance, whatever the level values.
  static Rank median(std::span<const double> p) {
    std::size_t k = 0;
    for (double below = p[0]; below < 0.5 && k + 1 < p.size();) below += p[++k];
    return static_cast<Rank>(k);
  }

  [[nodiscard]] Rank cheapest(std::span<const double> p) const {
    const MatrixView costs(costs_.data(), p.size(), p.size());
    std::size_t best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t k = 0; k < p.size(); ++k) {
      double expected = 0;
      for (std::size_t truth = 0; truth < p.size(); ++truth) expected += p[truth] * costs(truth, k);
      if (expected < least) {
        least = expected;
        best = k;
      }
    }
    return static_cast<Rank>(best);
  }

  DecisionRule rule_;
  std::vector<double> costs_;  ///< Empty when the cost is the distance between levels.
};

}  // namespace ordkit

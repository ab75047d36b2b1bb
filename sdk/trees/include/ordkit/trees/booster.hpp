// Gradient boosting with Newton steps in the leaves (Friedman, 2001), for any loss on a few scores.
#pragma once

#include <cstddef>
#include <span>

#include "ordkit/report.hpp"
#include "ordkit/sdk/parameters.hpp"
#include "ordkit/simd/simd.hpp"
#include "ordkit/trees/binned_rows.hpp"
#include "ordkit/trees/ensemble.hpp"

namespace ordkit::trees {

struct BoostOptions {
  std::size_t rounds = 1'000;
  double learning_rate = 0.1;
  std::size_t depth = 5;
  double min_weight = 1;
  double l2 = 1;
  double rows = 0.8;
  double features = 0.5;
  std::size_t patience = 50;
  std::size_t bins = BinnedRows::most_bins;

  void declare(Parameters& p) {
    p.integer("rounds", rounds, "The most trees").range(1, 20'000);
    p.real("learning_rate", learning_rate, "How much of each tree is added")
        .range(1e-4, 1)
        .tune_log(0.02, 0.3);
    p.integer("depth", depth, "The deepest leaf").range(1, 16).tune(2, 8);
    p.real("min_weight", min_weight,
           "The least curvature of the loss in a leaf, summed over its scores")
        .range(0, 1e9)
        .tune_log(0.1, 30);
    p.real("l2", l2, "Penalty on the leaves' values").range(0, 1e9).tune_log(0.1, 30);
    p.real("rows", rows, "The share of rows drawn for a tree").range(0.05, 1).tune(0.5, 1);
    p.real("features", features, "The share of features tried at a split")
        .range(0.01, 1)
        .tune(0.2, 1);
    p.integer("patience", patience,
              "Stop after so many rounds with no gain on a tenth of the rows; 0 trains on all")
        .range(0, 20'000);
  }

  void declare_bins(Parameters& p) {
    p.integer("bins", bins, "The most ranges that a number's values are put in")
        .range(2, BinnedRows::most_bins);
  }
};

/// Some rows. To fill the last vector, there are more with a weight of 0.
struct Batch {
  static constexpr std::size_t most_rows = 1'024;

  [[nodiscard]] std::size_t size() const { return ranks.size(); }

  std::size_t number;
  std::span<const Rank> ranks;
  std::span<const float> weights;  ///< Their mean over all rows is 1.
  std::span<const float> scores;   ///< A run of `size()` for each output. They start at 0.
};

/// Different batches come from several threads at once.
class ORDKIT_WIDTH_TAG Objective {
public:
  virtual ~Objective() = default;

  /// The scores of a row, up to `max_outputs`.
  [[nodiscard]] virtual std::size_t outputs() const { return 1; }
  /// The first and second derivative of each row's loss by each score, before weighting.
  virtual void differentiate(const Batch& rows, std::span<float> gradients,
                             std::span<float> curvatures) = 0;

  /// The weighted sum of what training stops early on.
  [[nodiscard]] virtual double total_error(const Batch& rows) const = 0;
  [[nodiscard]] virtual double error_from_mean(double mean) const { return mean; }
  [[nodiscard]] virtual const char* error_name() const = 0;

  // For a loss with parameters of its own: before the first round, with the number of batches that
  // train; after each round; and after each that is the best so far.
  virtual void start(std::size_t /*batches*/) {}
  virtual void end_round() {}
  virtual void keep() {}
};

/// Adds the learning curve to `report`.
Ensemble boost(Objective& objective, const BoostOptions& options, const Dataset& data,
               const Context& context, Report& report);

}  // namespace ordkit::trees

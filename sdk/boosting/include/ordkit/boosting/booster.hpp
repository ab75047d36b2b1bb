// Gradient boosting on XGBoost (Chen and Guestrin, 2016), for any loss on one score per row.
#pragma once

#include <cstddef>
#include <span>

#include "ordkit/boosting/ensemble.hpp"
#include "ordkit/report.hpp"
#include "ordkit/sdk/parameters.hpp"

namespace ordkit::boosting {

struct BoostOptions {
  std::size_t rounds = 1'000;
  double learning_rate = 0.1;
  std::size_t depth = 5;
  double min_weight = 1;
  double l2 = 1;
  double rows = 0.8;
  double features = 0.5;
  std::size_t patience = 50;

  void declare(Parameters& p) {
    p.integer("rounds", rounds, "The most trees").range(1, 20'000);
    p.real("learning_rate", learning_rate, "How much of each tree is added")
        .range(1e-4, 1)
        .tune_log(0.02, 0.3);
    p.integer("depth", depth, "The deepest leaf").range(1, 16).tune(2, 8);
    p.real("min_weight", min_weight, "The least curvature of the loss in a leaf")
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
};

/// Scores start at 0.
class Objective {
public:
  virtual ~Objective() = default;

  /// The first and second derivative of each row's loss by its score, before weighting.
  virtual void differentiate(const Dataset& rows, std::span<const float> scores,
                             std::span<float> gradient, std::span<float> curvature) = 0;
  /// Called after each round, for a loss with parameters of its own.
  virtual void refit(const Dataset& /*rows*/, std::span<const float> /*scores*/) {}
  /// What training stops early on.
  [[nodiscard]] virtual double error(const Dataset& rows, std::span<const float> scores) const = 0;
  [[nodiscard]] virtual const char* error_name() const = 0;
  /// Called after each round that is the best so far.
  virtual void keep() {}
};

/// Adds the learning curve to `report`.
Ensemble boost(Objective& objective, const BoostOptions& options, const Dataset& data,
               const Context& context, Report& report);

}  // namespace ordkit::boosting

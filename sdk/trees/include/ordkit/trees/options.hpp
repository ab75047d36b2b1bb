// The parameters that every forest has.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ordkit/sdk/parameters.hpp"

namespace ordkit::trees {

enum class Splits : std::uint8_t { best, random };

struct ForestOptions {
  std::size_t trees = 300;
  double features = 0.5;
  std::size_t min_leaf = 1;
  Splits splits = Splits::random;

  void declare(Parameters& parameters) {
    parameters.integer("trees", trees, "Trees in a forest").range(1, 10'000);
    parameters.real("features", features, "The fraction of the features tried at a split")
        .range(0, 1)
        .tune(0.1, 1);
    parameters.integer("min_leaf", min_leaf, "The fewest rows in a leaf")
        .range(1, 1e9)
        .tune_log(1, 30);
    parameters
        .choice("splits", splits, {"best", "random"},
                "The best cut on a bootstrap sample, or random cuts on all rows")
        .tune_among({"best", "random"});
  }
};

}  // namespace ordkit::trees

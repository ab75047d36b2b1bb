// Grows one tree.
#pragma once

#include <cstdint>

#include "ordkit/trees/training_set.hpp"
#include "ordkit/trees/tree.hpp"

namespace ordkit::trees {

/// Splits until a node is pure in the target, or too small, or no feature varies in it.
Tree grow_tree(const TrainingSet& set, const Target& target, const ForestOptions& options,
               std::uint64_t seed);

}  // namespace ordkit::trees

// Grows one tree.
#pragma once

#include <cstdint>

#include "ordkit/trees/forest_tree.hpp"
#include "ordkit/trees/training_set.hpp"

namespace ordkit::trees {

/// Splits until a node is pure in the target, or too small, or no feature varies in it.
ForestTree grow_tree(const TrainingSet& set, const Target& target, const ForestOptions& options,
                     std::uint64_t seed, const Context& context);

}  // namespace ordkit::trees

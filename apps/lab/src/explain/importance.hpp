// Permutation importance (Breiman, 2001): how much the MAE rises when a column is shuffled.
#pragma once

#include "explain/sample.hpp"
#include "ordkit/host/json.hpp"

namespace ordkit::lab {

/// "mae" is the error with no column shuffled, and "importance" has the columns, the most important
/// first.
Json permutation_importance(const Model& model, const Sample& sample, std::size_t shuffles,
                            std::uint64_t seed, const Context& context);

}  // namespace ordkit::lab

// A model's test results as JSON: metrics pooled and by fold, confusion and calibration.
#pragma once

#include <span>

#include "compare/criterion.hpp"
#include "ordkit/host/json.hpp"

namespace ordkit::lab {

Json score(const Design& design, std::span<const FoldResult> results, const Criterion& criterion);

/// The table and its folds.
Json describe(const Design& design);

}  // namespace ordkit::lab

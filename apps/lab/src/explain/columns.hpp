// A model's columns, as it met them in training.
#pragma once

#include "ordkit/host/json.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

/// For each column: "column" and "kind"; and where the model has summaries, "missing" (a share),
/// and "values" (a phrase), with "quantiles" or "categories" (their number).
Json describe_columns(const Model& model);

}  // namespace ordkit::lab

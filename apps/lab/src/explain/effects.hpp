// Average effects: how a model's predictions change when one column changes in every row.
#pragma once

#include <cstdint>

#include "ordkit/host/json.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

/// "effects" has the mean change in each level's probability: per standard deviation or step of a
/// numeric column, from the first category to each other common one, and from missing to a typical
/// value. A model with sampling errors gets 95% margins, on the rows that they cover.
/// "effect_rows" counts the rows.
Json average_effects(const Model& model, const Table& table, std::uint64_t seed,
                     const Context& context);

}  // namespace ordkit::lab

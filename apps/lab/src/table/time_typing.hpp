// Tells a feature of dates, times of day or durations from one of labels that look like them.
#pragma once

#include <optional>
#include <string>

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// The times that a column of texts spells, or nothing if they are labels. Throws at a stray cell
/// among times.
std::optional<Times> infer_times(const Column& texts, const Origin& origin,
                                 const ReadOptions& options, const Context& context);

}  // namespace ordkit::lab

// Property tests: RapidCheck draws a seed and a size, from which the test builds its case.
#pragma once

#include <cstddef>
#include <functional>

#include "ordkit/sdk/random.hpp"

namespace ordkit::test {

/// Runs `property` on `cases` seeded cases, with sizes up to `largest`. It uses GoogleTest's
/// assertions. A failure is shrunk to the smallest size that still fails.
void for_all(int cases, std::size_t largest,
             const std::function<void(Random&, std::size_t size)>& property);

}  // namespace ordkit::test

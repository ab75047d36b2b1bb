// What a user's own test file shares with its training rows.
#pragma once

#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

/// Counts the test rows that are copies of training rows, that are in a training row's group, and
/// that are earlier than a training row.
void warn_of_overlap(const Table& train, const Table& test, const Context& context);

}  // namespace ordkit::lab

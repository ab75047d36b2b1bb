// A model's schema and summaries in its file.
#pragma once

#include <vector>

#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/summary.hpp"
#include "ordkit/state.hpp"

namespace ordkit::lab {

void write_schema(Writer& out, const Schema& schema);
Schema read_schema(Reader& in);

/// One for each column, or none.
void write_summaries(Writer& out, const std::vector<ColumnSummary>& summaries);
std::vector<ColumnSummary> read_summaries(Reader& in, const Schema& schema);

}  // namespace ordkit::lab

// Comparisons as JSON.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ordkit/lab/compare.hpp"
#include "support/reading.hpp"
#include "support/reports.hpp"

namespace ordkit::test {

inline lab::Design design_of(lab::Table table) {
  return lab::Design::split(std::make_shared<const lab::Table>(std::move(table)), "", 0, context());
}

inline Json comparison_of(const lab::Design& design, const lab::CompareOptions& options) {
  return parse_json(lab::compare(design, options, Host().job).json);
}

inline Json comparison_of(lab::Table table, const std::vector<std::string>& specs) {
  return comparison_of(design_of(std::move(table)), {.models = specs});
}

}  // namespace ordkit::test

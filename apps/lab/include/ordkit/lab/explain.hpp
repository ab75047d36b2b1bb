// What a saved model has learned.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

struct ExplainOptions {
  /// Rows to measure each column's effect on and, if they have the target, its importance.
  std::filesystem::path data{};
  std::string weight{};  ///< Its column of weights; by default, the one that the model had.
  WeightKind weight_kind = WeightKind::by_value;
  ReadOptions read{};
  std::uint64_t seed = 0;
};

/// JSON, with the components' own report under "report".
std::string explain(const Model& model, const ExplainOptions& options, const Job& job);

/// On rows in memory, in place of `options.data`.
std::string explain(const Model& model, Frame rows, const ExplainOptions& options, const Job& job);

}  // namespace ordkit::lab

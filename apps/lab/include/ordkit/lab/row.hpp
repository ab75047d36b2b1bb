// One row explained: its level, what raised and lowered that, what would change it, and which other
// rows are like it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

struct RowOptions {
  std::size_t row = 1;               ///< From 1, as `predict` writes them.
  std::optional<double> interval{};  ///< Its coverage; by default 0.9, if the model has intervals.
  ReadOptions read{};
  std::uint64_t seed = 0;
};

/// JSON. `like` has the rows among which to find similar ones, and may be empty.
std::string explain_row(const Model& model, const std::filesystem::path& data,
                        const std::filesystem::path& like, const RowOptions& options,
                        const Job& job);
std::string explain_row(const Model& model, Frame rows, std::optional<Frame> like,
                        const RowOptions& options, const Job& job);

}  // namespace ordkit::lab

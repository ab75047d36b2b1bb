// How a saved model does on new rows, and how far those have drifted from its training rows.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

enum class Period : std::uint8_t { automatic, day, week, month, quarter, year };

/// Throws `UsageError`.
Period parse_period(std::string_view name);

struct ScoreOptions {
  std::string by{};  ///< A column, for each of whose values or periods the rows are scored too.
  Period period = Period::automatic;
  // By default, the columns that the model was fitted with, if the rows have them.
  std::string weight{};
  std::string group{};
  WeightKind weight_kind = WeightKind::by_value;
  std::optional<double>
      interval{};  ///< The coverage to test; by default 0.9, if there are intervals.
  ReadOptions read{};
  std::uint64_t seed = 0;
};

/// JSON. The rows need no target, and are read a part at a time.
std::string score(const Model& model, const std::filesystem::path& data,
                  const ScoreOptions& options, const Job& job);
std::string score(const Model& model, Frame rows, const ScoreOptions& options, const Job& job);

}  // namespace ordkit::lab

// Predicts a file into CSV, a part at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

struct PredictOptions {
  bool probabilities = false;
  std::vector<std::string> keep{};  ///< Input columns to copy to the output.
  ReadOptions read{};
  std::optional<double> confidence{};  ///< Such as 0.95, for the probabilities and their intervals.
  std::optional<double> interval{};  ///< Such as 0.9, for the levels that hold the truth so often.
  bool why = false;
  std::uint64_t seed = 0;
};

/// Writes a header and a row for each input row: kept columns, prediction, interval, probabilities,
/// their bounds, reasons. From a pipe, each row is answered as it arrives.
void predict_file(const Model& model, const std::filesystem::path& data,
                  const PredictOptions& options, const Context& context,
                  const std::function<void(std::string_view)>& write);

}  // namespace ordkit::lab

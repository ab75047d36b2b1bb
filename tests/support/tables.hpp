// Tables as text.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "ordkit/host/registry.hpp"
#include "ordkit/lab/predict.hpp"
#include "support/rows.hpp"

namespace ordkit::test {

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// For CSV without quotes.
inline std::vector<std::vector<std::string>> cells_of(const std::string& csv) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(csv, '\n')) rows.push_back(split(line, ','));
  return rows;
}

/// Columns x1, x2, site, day and y.
inline std::string sample_csv(std::size_t count = 120, std::size_t levels = 4,
                              std::uint64_t seed = 1) {
  const Rows rows = synthetic(count, 2, levels, seed);
  std::string csv = "x1,x2,site,day,y\n";
  for (std::size_t i = 0; i < count; ++i) {
    const auto rounded = [&](std::size_t j) { return std::round(1e4 * rows.features(i, j)) / 1e4; };
    csv += concat(rounded(0), ",", rounded(1), ",", std::array{"north", "east", "west"}[i % 3],
                  ",2024-01-", 10 + i % 20, ",", rows.ranks[i] + 1, "\n");
  }
  return csv;
}

inline std::string predict_text(const lab::Model& model, const std::filesystem::path& data,
                                const lab::PredictOptions& options, const Context& context) {
  std::string csv;
  lab::predict_file(model, data, options, context, [&](std::string_view rows) { csv += rows; });
  return csv;
}

/// The shipped plugins, without those made for tests.
inline std::vector<Descriptor> shipped_plugins() {
  std::vector<Descriptor> found;
  for (const auto& plugin : Registry({plugin_folders().front()}).all()) {
    found.push_back(plugin->descriptor);
  }
  return found;
}

/// The example of every shipped model, regressor and mapper, each as a whole model.
inline std::vector<std::string> every_model() {
  std::vector<std::string> specs;
  for (const Descriptor& about : shipped_plugins()) {
    if (about.kind == Kind::model) specs.push_back(about.example);
    if (about.kind == Kind::mapper) specs.push_back("ridge+" + about.example);
    // `column` names a column that not every table has.
    if (about.kind == Kind::regressor && about.learns) specs.push_back(about.example + "+round");
  }
  return specs;
}

}  // namespace ordkit::test

// An experiment file, checked, with its lists multiplied out and its data read.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ordkit/host/json.hpp"
#include "ordkit/lab/compare.hpp"
#include "ordkit/lab/experiment.hpp"

namespace ordkit::lab {

/// One data set under one split.
struct Study {
  std::string data_set;
  std::string name;
  std::filesystem::path folder;  ///< For its predictions.
  Design design;
  CompareOptions options;
  std::vector<Message> messages;  ///< From reading the data.

  /// The same under the seed that lies `repeat` further on. Only the first keeps reports.
  [[nodiscard]] Study repeated(std::size_t repeat, const Context& context) const;
};

struct Plan {
  Json source;
  std::filesystem::path output{};
  std::vector<std::filesystem::path> inputs{};  ///< The experiment file first.
  std::vector<std::string> metrics{};
  std::map<std::string, std::string> labels{};  ///< What the summary calls a spec.
  bool has_several_data_sets = false;
  std::size_t repeats = 1;
  std::vector<Study> studies{};

  /// Where there are several data sets, its messages start with this one's name.
  [[nodiscard]] Observer observer_for(const std::string& data_set, Observer observer) const;
};

/// Messages name an option by its key in the file.
OptionNames keys_for_flags();

/// An error gives the JSON path, such as $.models[2].
Plan read_plan(const std::filesystem::path& file, const ExperimentOptions& options,
               const Runtime& runtime, const Observer& observer);

/// A file name made from `text`, numbered if `taken` holds it already. It joins `taken`.
std::string unique_file_name(std::string_view text, std::vector<std::string>& taken);

}  // namespace ordkit::lab

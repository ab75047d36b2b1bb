// One variable of a Stata, SPSS or SAS file, and the column that its stored values make.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sources/labelled/time_scale.hpp"
#include "sources/source.hpp"
#include "text/interner.hpp"

namespace ordkit::lab {

struct LabelSet {
  std::map<double, std::string> of_number{};
  std::map<std::string, std::string> of_text{};
};

struct StoredValues {
  std::vector<double> numbers{};  ///< Of a numeric variable. NaN is missing.
  std::vector<Code> codes{};      ///< Of a text variable.
  Interner texts{};
};

struct Variable {
  [[nodiscard]] Column column_of(const StoredValues& values, const LabelSet& labels, Prefer prefer,
                                 const ReadOptions& options) const;

  std::string name{};
  std::string label_set{};
  bool is_text = false;
  std::optional<TimeScale> time{};
};

}  // namespace ordkit::lab

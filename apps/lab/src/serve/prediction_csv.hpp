// The CSV columns that hold a prediction.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "ordkit/extensions.hpp"
#include "ordkit/lab/confidence.hpp"
#include "ordkit/lab/levels.hpp"

namespace ordkit::lab {

class PredictionCsv {
public:
  /// Which columns follow the level.
  struct Wanted {
    bool intervals = false;
    bool probabilities = false;
    bool bounds = false;
    std::vector<std::string> reasons{};  ///< What follows "why_" in each of their names.
  };

  /// What those hold beside the prediction itself.
  struct Extras {
    std::vector<Interval> intervals{};
    ProbabilityBounds bounds{};
    double base = 0;
    Matrix reasons{};
  };

  PredictionCsv(const Levels& levels, Wanted wanted);

  [[nodiscard]] std::string header() const;
  [[nodiscard]] bool has_column(const std::string& name) const;
  [[nodiscard]] const std::string& label(Rank rank) const {
    return labels_[static_cast<std::size_t>(rank)];
  }

  /// Ends the line.
  void append(const Prediction& prediction, const Extras& extras, std::size_t row,
              std::string& out) const;

private:
  Wanted wanted_;
  std::vector<std::string> columns_{"prediction"};
  std::vector<std::string> labels_;
};

}  // namespace ordkit::lab

// The CSV columns that hold a prediction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "ordkit/lab/confidence.hpp"
#include "ordkit/lab/levels.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {

class PredictionCsv {
public:
  PredictionCsv(const Levels& levels, bool probabilities, bool bounds = false)
      : probabilities_(probabilities) {
    for (const std::string& label : levels.labels) {
      labels_.push_back(csv_cell(label));
      if (probabilities) columns_.push_back("p_" + label);
    }
    if (!bounds) return;
    for (const std::string& label : levels.labels) {
      columns_.insert(columns_.end(), {"low_p_" + label, "high_p_" + label});
    }
  }

  [[nodiscard]] std::string header() const { return join(columns_, ",", csv_cell) + '\n'; }
  [[nodiscard]] bool has_column(const std::string& name) const {
    return std::ranges::count(columns_, name) > 0;
  }
  [[nodiscard]] const std::string& label(Rank rank) const {
    return labels_[static_cast<std::size_t>(rank)];
  }

  /// Ends the line.
  void append(const Prediction& prediction, std::size_t row, std::string& out,
              const ProbabilityBounds& bounds = {}) const {
    out += label(prediction.ranks[row]);
    if (probabilities_) {
      for (const double p : prediction.probabilities.row(row)) out.append(",").append(to_text(p));
    }
    for (std::size_t k = 0; k < bounds.low.columns(); ++k) {
      for (const double end : {bounds.low(row, k), bounds.high(row, k)}) {
        out.append(",").append(std::isnan(end) ? "" : to_text(end));
      }
    }
    out += '\n';
  }

private:
  bool probabilities_;
  std::vector<std::string> columns_{"prediction"};
  std::vector<std::string> labels_;
};

}  // namespace ordkit::lab

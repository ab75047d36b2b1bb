// The CSV columns that hold a prediction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "ordkit/interfaces.hpp"
#include "ordkit/lab/levels.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {

class PredictionCsv {
public:
  PredictionCsv(const Levels& levels, bool probabilities) : probabilities_(probabilities) {
    for (const std::string& label : levels.labels) {
      labels_.push_back(csv_cell(label));
      if (probabilities) columns_.push_back("p_" + label);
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
  void append(const Prediction& prediction, std::size_t row, std::string& out) const {
    out += label(prediction.ranks[row]);
    if (probabilities_) {
      for (const double p : prediction.probabilities.row(row)) out.append(",").append(to_text(p));
    }
    out += '\n';
  }

private:
  bool probabilities_;
  std::vector<std::string> columns_{"prediction"};
  std::vector<std::string> labels_;
};

}  // namespace ordkit::lab

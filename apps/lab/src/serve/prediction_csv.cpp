#include "serve/prediction_csv.hpp"

#include <algorithm>
#include <cmath>

#include "ordkit/lab/output.hpp"

namespace ordkit::lab {

PredictionCsv::PredictionCsv(const Levels& levels, Wanted wanted) : wanted_(std::move(wanted)) {
  if (wanted_.intervals) columns_.insert(columns_.end(), {"low", "high"});
  for (const std::string& label : levels.labels) {
    labels_.push_back(csv_cell(label));
    if (wanted_.probabilities) columns_.push_back("p_" + label);
  }
  for (const std::string& label : levels.labels) {
    if (wanted_.bounds) columns_.insert(columns_.end(), {"low_p_" + label, "high_p_" + label});
  }
  for (const std::string& name : wanted_.reasons) columns_.push_back("why_" + name);
}

std::string PredictionCsv::header() const { return join(columns_, ",", csv_cell) + '\n'; }

bool PredictionCsv::has_column(const std::string& name) const {
  return std::ranges::count(columns_, name) > 0;
}

void PredictionCsv::append(const Prediction& prediction, const Extras& extras, std::size_t row,
                           std::string& out) const {
  const auto add = [&](double number) {
    out.append(",").append(std::isnan(number) ? "" : to_text(number));
  };
  out += label(prediction.ranks[row]);
  if (wanted_.intervals) {
    const auto [low, high] = extras.intervals[row];
    out.append(",").append(label(low)).append(",").append(label(high));
  }
  if (wanted_.probabilities) std::ranges::for_each(prediction.probabilities.row(row), add);
  for (std::size_t k = 0; wanted_.bounds && k < labels_.size(); ++k) {
    add(extras.bounds.low(row, k));
    add(extras.bounds.high(row, k));
  }
  if (!wanted_.reasons.empty()) {
    add(extras.base);
    std::ranges::for_each(extras.reasons.row(row), add);
  }
  out += '\n';
}

}  // namespace ordkit::lab

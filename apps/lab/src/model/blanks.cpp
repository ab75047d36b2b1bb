#include "model/blanks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "ordkit/lab/reasons.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit::lab {
namespace {

/// The ends of the training range, or the commonest categories.
std::vector<double> fillings_of(const ColumnSummary& summary) {
  if (!summary.quantiles.empty()) return {summary.quantiles.front(), summary.quantiles.back()};
  const std::vector<std::size_t> codes = summary.commonest(8);
  return {codes.begin(), codes.end()};
}

/// Copies of some rows, whose blanks are filled a column at a time.
class Extremes {
public:
  explicit Extremes(Matrix rows) : given_(std::move(rows)), lowest_(given_), highest_(given_) {}

  void fill(std::size_t column, const Model& model, const Context& context) {
    std::vector<std::size_t> blank = all_rows(given_.rows());
    std::erase_if(blank, [&](std::size_t i) { return !std::isnan(given_(i, column)); });
    if (blank.empty()) return;
    Matrix trial = gather_rows(given_, blank);
    std::vector<double> least(blank.size(), HUGE_VAL);
    std::vector<double> most(blank.size(), -HUGE_VAL);
    for (const double filling : fillings_of(model.summaries()[column])) {
      for (std::size_t i = 0; i < blank.size(); ++i) trial(i, column) = filling;
      const std::vector<double> levels = expected_levels(model, trial, context);
      for (std::size_t i = 0; i < blank.size(); ++i) {
        if (levels[i] < least[i]) lowest_(blank[i], column) = filling;
        if (levels[i] >= most[i]) highest_(blank[i], column) = filling;
        least[i] = std::min(least[i], levels[i]);
        most[i] = std::max(most[i], levels[i]);
      }
    }
  }

  [[nodiscard]] std::array<MatrixView, 2> both() const { return {lowest_, highest_}; }

private:
  Matrix given_, lowest_, highest_;
};

}  // namespace

void widen_for_blanks(const Model& model, MatrixView features, const Answers& out,
                      const Context& context) {
  const auto was_always_filled = [&](std::size_t j) {
    const ColumnSummary& summary = model.summaries()[j];
    return summary.missing_share == 0 && model.schema()[j].is_used &&
           summary.quantiles.size() + summary.category_counts.size() > 0;
  };
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < out.intervals.size(); ++i) {
    for (std::size_t j = 0; j < model.summaries().size(); ++j) {
      if (!std::isnan(features(i, j)) || !was_always_filled(j)) continue;
      rows.push_back(i);
      break;
    }
  }
  if (rows.empty()) return;

  Extremes extremes(gather_rows(features, rows));
  for (std::size_t j = 0; j < features.columns(); ++j) {
    if (was_always_filled(j)) extremes.fill(j, model, context);
  }
  OwnedAnswers filled = model.room_for(rows.size(), false, out.coverage);
  for (const MatrixView extreme : extremes.both()) {
    model.answer(extreme, filled.room(), context);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto& [low, high] = out.intervals[rows[i]];
      low = std::min(low, filled.intervals[i].low);
      high = std::max(high, filled.intervals[i].high);
    }
  }
}

}  // namespace ordkit::lab

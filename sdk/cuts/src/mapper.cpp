#include "ordkit/cuts/mapper.hpp"

#include <algorithm>
#include <numeric>

namespace ordkit::cuts {
namespace {

std::vector<Report::Row> cut_rows(const Dataset& data, std::span<const double> cuts) {
  std::vector<Report::Row> rows;
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    const double low = data.level_values[k];
    rows.push_back(
        {data.cut_label(k, k + 1), cuts[k], (cuts[k] - low) / (data.level_values[k + 1] - low)});
  }
  return rows;
}

/// A histogram of each level's scores, scaled to a peak of 1 so that rare levels show.
Series score_distributions(const Dataset& data, const std::vector<double>& cuts) {
  const std::size_t bins = std::clamp<std::size_t>(6 * data.levels(), 36, 160);
  const auto [lowest, highest] = std::ranges::minmax(data.scores());
  const double low = std::min(lowest, cuts.front());
  const double width = (std::max(highest, cuts.back()) - low) / static_cast<double>(bins - 1);

  Series series{
      .name = "cuts over the scores of each level",
      .x_label = "score",
      .y_label = "rows, relative to the level's peak",
      .marks = {{"fitted cuts", cuts}, {"plain rounding", cuts_at(data.level_values, 0.5)}}};
  if (!std::isnormal(width)) return series;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    series.x.push_back(low + static_cast<double>(bin) * width);
  }

  Matrix weights(data.levels(), bins);
  for (std::size_t i = 0; i < data.rows(); ++i) {
    const auto halves = static_cast<std::size_t>(2 * (data.scores()[i] - low) / width);
    weights(data.rank(i), std::min((halves + 1) / 2, bins - 1)) += data.weight(i);
  }
  for (std::size_t y = 0; y < data.levels(); ++y) {
    const double peak = std::ranges::max(weights.row(y));
    if (peak == 0) continue;
    std::vector<double>& heights =
        series.lines.emplace_back(Series::Values{data.level_label(y), {}}).values;
    for (const double weight : weights.row(y)) {
      heights.push_back(std::round(100 * weight / peak) / 100);
    }
  }
  return series;
}

}  // namespace

Found::Found(std::vector<double> found, const Objective& objective) : cuts(std::move(found)) {
  constexpr std::size_t most_levels_drawn = 50;
  const Dataset& data = objective.data();
  if (!data.detailed) return;
  report.table("cuts", {"between", "cut", "offset"}, cut_rows(data, cuts));
  if (data.rows() == 0) return;
  report.scalar(objective.name(), objective.loss(cuts))
      .scalar(concat(objective.name(), " with plain rounding"),
              objective.loss(cuts_at(data.level_values, 0.5)));
  if (data.levels() <= most_levels_drawn) report.series(score_distributions(data, cuts));
}

}  // namespace ordkit::cuts

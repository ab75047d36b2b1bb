#include "ordkit/linear/cumulative.hpp"

#include <numeric>

#include "ordkit/linear/interval.hpp"

namespace ordkit::linear {

Cumulative::Cumulative(const Design& design, Link link)
    : Cumulative(design, link, design.layout, std::vector<Index>(design.present.size())) {
  std::iota(pools_.begin(), pools_.end(), 0);
}

Cumulative::Cumulative(const Design& design, Link link, Layout layout, std::vector<Index> pools)
    : RowLikelihood(design), link_(link), layout_(std::move(layout)), pools_(std::move(pools)) {}

/// The cuts give each level its share.
VectorXd Cumulative::start() const {
  const std::vector<double>& weights = design().level_weights;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  VectorXd point = VectorXd::Zero(layout_.size());
  double below = 0;
  for (std::size_t level = 0; pools_[level] < layout_.cuts; ++level) {
    below += weights[level];
    point[layout_.cut_start(pools_[level])] = rough_quantile(link_, below / total);
  }
  return point;
}

void Cumulative::differentiate(const Block& block, const VectorXd& point,
                               RowDerivatives& out) const {
  enum : std::uint8_t { upper, lower, location, scale };
  const Index level = pools_[block.level];
  auto& [predictors, log_p, slopes, curvatures] = out;
  if (level < layout_.cuts) predictors[upper] = {layout_.nominal, layout_.cut_start(level)};
  if (level > 0) predictors[lower] = {layout_.nominal, layout_.cut_start(level - 1)};
  predictors[location] = {layout_.location, layout_.location_start()};
  predictors[scale] = {layout_.scale, layout_.scale_start()};
  const auto value_of = [&](std::size_t which) {
    return block.combine(predictors[which].inputs,
                         point.data() + predictors[which].first_parameter);
  };

  const bool has_scale = !layout_.scale.empty();
  const RowValues eta = value_of(location);
  const RowValues e =
      has_scale ? RowValues((-value_of(scale)).exp()) : RowValues::Ones(block.size());
  const RowValues a = (value_of(upper) - eta) * e;
  const RowValues b = (value_of(lower) - eta) * e;
  const IntervalDerivatives d(link_,
                              {level < layout_.cuts ? a : RowValues(), level > 0 ? b : RowValues(),
                               !has_scale && layout_.nominal.size() == 1});
  log_p = d.log_p;
  slopes[upper] = e * d.by_upper;
  slopes[lower] = e * d.by_lower;
  slopes[location] = -slopes[upper] - slopes[lower];
  curvatures[upper][upper] = e.square() * d.upper_upper;
  curvatures[lower][upper] = e.square() * d.upper_lower;
  curvatures[lower][lower] = e.square() * d.lower_lower;
  curvatures[location][upper] = -curvatures[upper][upper] - curvatures[lower][upper];
  curvatures[location][lower] = -curvatures[lower][lower] - curvatures[lower][upper];
  curvatures[location][location] = -curvatures[location][upper] - curvatures[location][lower];
  if (!has_scale) return;

  const RowValues at_upper = d.by_upper - a * d.upper_upper - b * d.upper_lower;
  const RowValues at_lower = d.by_lower - a * d.upper_lower - b * d.lower_lower;
  slopes[scale] = -a * d.by_upper - b * d.by_lower;
  curvatures[scale][upper] = e * at_upper;
  curvatures[scale][lower] = e * at_lower;
  curvatures[scale][location] = -e * (at_upper + at_lower);
  curvatures[scale][scale] = -a * at_upper - b * at_lower;
}

}  // namespace ordkit::linear

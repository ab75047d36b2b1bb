#include "curves.hpp"

#include <set>

#include "ordkit/linear/distributions.hpp"

namespace ordkit::linear {
namespace {

/// The columns that this one interacts with.
std::set<std::size_t> partners_of(const Design& design, std::size_t column) {
  std::set<std::size_t> partners;
  for (const Term& term : design.terms.list) {
    if (term.role != Role::location ||
        std::ranges::count(term.symbols, column, &Symbol::column) == 0) {
      continue;
    }
    for (const Symbol& symbol : term.symbols) partners.insert(symbol.column);
  }
  partners.erase(column);
  return partners;
}

Series curve_of(const Fit& fit, std::size_t column, std::string_view unit) {
  constexpr int steps = 63;
  const Design& design = fit.design;
  const Dataset& data = design.data();
  const Index first = design.layout.location_start();
  const Index count = std::ssize(design.layout.location);
  const auto inputs_at = [&](double value) -> VectorXd {
    std::vector<double> row(data.columns(), std::numeric_limits<double>::quiet_NaN());
    row[column] = value;
    VectorXd all(design.terms.inputs.room());
    design.terms.inputs.write(row, all.data());
    return all(design.layout.location);
  };
  const double median = RobustSpread(column_values(data, column, 10'000)).median();
  const VectorXd at_median = inputs_at(median);
  const std::string name = data.column_name(column);
  const std::string partners = join(partners_of(design, column), " and ",
                                    [&](std::size_t other) { return data.column_name(other); });
  Series series{
      .name = concat("effect of ", name, partners.empty() ? "" : ", averaged over ", partners),
      .x_label =
          name +
          (!data.schema.empty() && data.schema[column].kind == ORDKIT_TIME ? ", in days" : ""),
      .y_label = concat(unit, ", against ", median),
      .lines = {{"estimate", {}}}};
  auto& [line_name, values, low, high] = series.lines.front();
  bool has_band = true;
  const Moments& range = design.observed.moments[column];
  for (int step = 0; step <= steps; ++step) {
    series.x.push_back(std::lerp(range.low, range.high, static_cast<double>(step) / steps));
    const VectorXd change = inputs_at(series.x.back()) - at_median;
    values.push_back(change.dot(fit.point().segment(first, count)));
    if (!fit.covariance ||
        change.cwiseProduct(fit.search.penalties.segment(first, count)).norm() > 0) {
      has_band = false;
      continue;
    }
    const double variance =
        change.dot(fit.covariance->matrix.block(first, first, count, count) * change);
    const double margin =
        critical_value(fit.covariance->degrees) * std::sqrt(std::max(variance, 0.0));
    low.push_back(values.back() - margin);
    high.push_back(values.back() + margin);
  }
  if (!has_band) low = high = {};
  return series;
}

}  // namespace

void report_curves(const Fit& fit, std::string_view unit, Report& report) {
  std::set<std::size_t> columns;
  for (const Term& term : fit.design.terms.list) {
    for (const Symbol& symbol : term.symbols) {
      const Transform transform = symbol.transform;
      const bool bends = transform == Transform::log || transform == Transform::poly ||
                         transform == Transform::spline;
      if (bends && term.role == Role::location) columns.insert(symbol.column);
    }
  }
  // With slopes for each cut, a column has no one curve.
  for (const Term& term : fit.design.terms.list) {
    for (const Symbol& symbol : term.symbols) {
      if (term.role == Role::nominal) columns.erase(symbol.column);
    }
  }
  for (const std::size_t column : columns) report.series(curve_of(fit, column, unit));
}

}  // namespace ordkit::linear

#include "variables.hpp"

#include <algorithm>
#include <cmath>

#include "ordkit/wording.hpp"

namespace ordkit::linear {
namespace {

Variable fit_factor(std::size_t column, const Observations& observed,
                    std::span<const std::size_t> rows) {
  const Dataset& data = observed.data;
  std::map<double, double> weights;
  double total = 0;
  for (const std::size_t row : rows) {
    const double cell = data.features(row, column);
    if (std::isnan(cell) && !observed.is_tick_box(column)) continue;
    weights[std::isnan(cell) ? Variable::empty_level : cell] += data.weight(row);
    total += data.weight(row);
  }
  Variable factor{.column = column, .kind = Variable::Kind::factor};
  for (const auto& [level, weight] : weights) {
    factor.levels.push_back(level);
    factor.means.push_back(weight / total);
  }
  if (!data.is_category(column)) {
    factor.outside_domain = concat("factor(", data.column_name(column),
                                   ") meets values that training lacked, which get the average");
  }
  return factor;
}

Variable fit_log(const Symbol& symbol, const Observations& observed) {
  const Dataset& data = observed.data;
  const std::string name = data.column_name(symbol.column);
  const Moments& moments = observed.moments[symbol.column];
  const std::string needs = concat(symbol.name(data), " needs values above ", 0 - symbol.argument);
  if (moments.weight > 0 && moments.low + symbol.argument <= 0) {
    throw Error(needs, ", but ", quote(name), " has ", moments.low, "; add to it, as in log(", name,
                " + ", 1 - std::floor(moments.low), "), or use a spline");
  }
  return {.column = symbol.column,
          .kind = data.direction(symbol.column) == 0 ? Variable::Kind::log
                                                     : Variable::Kind::monotone_log,
          .shift = symbol.argument,
          .means = {0},
          .outside_domain = needs + ", and takes others as missing"};
}

Variable fit_curves(const Symbol& symbol, const Dataset& data) {
  const bool are_counts = has_counts(data);
  std::vector<WeightedValue> values;
  for (std::size_t i = 0; i < data.rows(); ++i) {
    const double cell = data.features(i, symbol.column);
    if (!std::isnan(cell)) values.push_back({cell, are_counts ? data.weight(i) : 1});
  }
  std::ranges::sort(values, {}, &WeightedValue::value);
  const auto width = static_cast<std::size_t>(symbol.argument);
  std::optional<Basis> basis = symbol.transform == Transform::poly
                                   ? Basis::polynomials(values, width)
                                   : Basis::natural_splines(values, width);
  if (!basis && symbol.transform == Transform::spline) {
    // So many values are tied that quantiles coincide.
    values.erase(std::ranges::unique(values, {}, &WeightedValue::value).begin(), values.end());
    for (WeightedValue& value : values) value.count = 1;
    basis = Basis::natural_splines(values, width);
  }
  if (!basis) {
    throw Error(quote(data.column_name(symbol.column)), " has too few different values for ",
                symbol.name(data), "; give it fewer degrees of freedom, or make it a factor");
  }
  return {.column = symbol.column,
          .kind = Variable::Kind::curves,
          .basis = std::move(*basis),
          .means = std::vector<double>(width)};
}

void fit_means(Variable& variable, const Observations& observed) {
  const Dataset& data = observed.data;
  std::vector<double> numbers(variable.width());
  std::vector<double> means(variable.width());
  for (std::size_t i = 0; i < data.rows(); ++i) {
    if (!variable.write(data.features(i, variable.column), numbers.data())) continue;
    const double share = data.weight(i) / observed.moments[variable.column].weight;
    for (std::size_t j = 0; j < means.size(); ++j) means[j] += share * numbers[j];
  }
  variable.means = std::move(means);
}

}  // namespace

Variable fit_variable(const Symbol& symbol, const Observations& observed,
                      std::span<const std::size_t> rows) {
  if (symbol.transform == Transform::none) {
    return {.column = symbol.column, .means = {observed.moments[symbol.column].mean}};
  }
  if (symbol.transform == Transform::center) {
    return {.column = symbol.column, .shift = -observed.moments[symbol.column].mean, .means = {0}};
  }
  if (symbol.transform == Transform::factor) return fit_factor(symbol.column, observed, rows);
  Variable variable = symbol.transform == Transform::log ? fit_log(symbol, observed)
                                                         : fit_curves(symbol, observed.data);
  fit_means(variable, observed);
  return variable;
}

}  // namespace ordkit::linear

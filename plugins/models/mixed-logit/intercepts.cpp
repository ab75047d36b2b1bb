#include "intercepts.hpp"

#include <numeric>

#include "marginal.hpp"
#include "ordkit/linear.hpp"

namespace ordkit::linear {

RandomIntercepts::RandomIntercepts(const Fit& fit, const Groups& groups)
    : fit_(fit),
      groups_(groups),
      data_(fit.design.data()),
      effects_(effects_at(fit.point(), fit.maximum.derivatives.memo)),
      deviations_(std::any_cast<const Mode&>(fit.maximum.derivatives.memo).variances.cwiseSqrt()) {
  for (const Factor& factor : groups.factors) {
    deviations_.segment(factor.first_effect, factor.count()) *= fit.point()[parameter_of(factor)];
  }
}

Index RandomIntercepts::parameter_of(const Factor& factor) const {
  return fit_.design.layout.size() + (&factor - groups_.factors.data());
}

VectorXd RandomIntercepts::effects_at(const VectorXd& point, const std::any& memo) const {
  VectorXd effects = std::any_cast<const Mode&>(memo).u;
  for (const Factor& factor : groups_.factors) {
    effects.segment(factor.first_effect, factor.count()) *= point[parameter_of(factor)];
  }
  return effects;
}

std::span<const double> RandomIntercepts::row_of(const Factor& factor, Index group) const {
  return data_.features.row(groups_.dataset_rows[factor.groups.first_rows[group]]);
}

MatrixXd RandomIntercepts::measure_information(const Context& context) {
  const Derivatives& here = fit_.maximum.derivatives;
  const Index size = fit_.point().size();
  MatrixXd information(size, size);
  sensitivities_.resize(groups_.effects, size);
  context.parallel_for(static_cast<std::size_t>(size), [&](std::size_t index) {
    const auto j = static_cast<Index>(index);
    // A small part of a standard error.
    const double step = 1e-4 / std::sqrt(std::max(here.information(j, j), 1.0));
    const VectorXd moved = fit_.point() + step * VectorXd::Unit(size, j);
    const Derivatives there =
        penalised(fit_.likelihood, moved, fit_.search.penalties, here.memo, context);
    if (!std::isfinite(there.value)) {
      information.col(j).setConstant(-infinity);
      return;
    }
    information.col(j) = (here.gradient - there.gradient) / step;
    sensitivities_.col(j) = (effects_at(moved, there.memo) - effects_) / step;
  });
  MatrixXd symmetric = (information + information.transpose()) / 2;
  for (const Factor& factor : groups_.factors) {
    const Index j = parameter_of(factor);
    // At 0 a deviation is tied to no other parameter, and the surface may be flat.
    if (fit_.point()[j] == 0) {
      symmetric.row(j) = symmetric.col(j) = VectorXd::Unit(size, j) * factor.count();
    }
  }
  return symmetric;
}

std::vector<std::string> RandomIntercepts::parameter_names() const {
  std::vector<std::string> names;
  for (const Factor& factor : groups_.factors) {
    names.push_back("std. deviation of " + grouping_name(factor.columns, data_));
  }
  return names;
}

void RandomIntercepts::report_deviations(const Context& context, Report& report) const {
  std::vector<Report::Row> rows(groups_.factors.size());
  context.parallel_for(rows.size(), [&](std::size_t f) {
    const Factor& factor = groups_.factors[f];
    const Index j = parameter_of(factor);
    const double deviation = fit_.point()[j];
    Report::Row& row = rows[f] = {grouping_name(factor.columns, data_), factor.count(),
                                  deviation * deviation, deviation};
    if (fit_.covariance) {
      // On the log scale, where the interval cannot reach below 0.
      const double error = deviation > 0 ? std::sqrt(fit_.covariance->matrix(j, j)) : infinity;
      const double ratio = std::exp(critical_value(infinity) * error / deviation);
      row.insert(row.end(),
                 {error, deviation > 0 ? deviation / ratio : infinity, deviation * ratio});
      const auto test =
          likelihood_ratio_test(fit_, zeros_at({j}, fit_.point().size()), fit_.point(), context);
      // Half of all estimates of a true 0 are 0 (Self and Liang, 1987).
      if (test) {
        row.insert(row.end(),
                   {deviation > 0 ? test->statistic : 0, deviation > 0 ? test->p / 2 : 1});
      }
    }
    row.resize(9);
  });
  report.table("random intercepts",
               {"groups of", "count", "variance", "std. deviation", "its std. error", "95% from",
                "95% to", "likelihood ratio", "p"},
               rows);
}

void RandomIntercepts::report_effects(Report& report) const {
  for (const Factor& factor : groups_.factors) {
    std::vector<double> weights(factor.groups.count());
    for (Index i = 0; i < groups_.rows(); ++i) {
      weights[factor.groups.of_row[i]] += groups_.weights[i];
    }
    std::vector<Index> order(factor.groups.count());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](Index group) { return -effects_[factor.first_effect + group]; });
    std::vector<Report::Row> rows;
    for (const Index group : order) {
      const auto name = [&](std::size_t column) {
        return cell_name(data_, column, row_of(factor, group)[column]);
      };
      const Index effect = factor.first_effect + group;
      rows.push_back(
          {join(factor.columns, ":", name), effects_[effect], deviations_[effect], weights[group]});
    }
    report.table("effects of " + grouping_name(factor.columns, data_),
                 {"group", "effect", "std. deviation", "rows"}, rows, {.is_listing = true});
  }
}

std::vector<Intercepts> RandomIntercepts::for_prediction() const {
  std::vector<Intercepts> all;
  for (const Factor& factor : groups_.factors) {
    std::vector<std::pair<std::uint64_t, Index>> known;
    for (Index group = 0; group < factor.count(); ++group) {
      const std::span<const double> row = row_of(factor, group);
      // A row that names no group is taken to be of a new one.
      if (std::ranges::any_of(factor.columns,
                              [&](std::size_t column) { return std::isnan(row[column]); })) {
        continue;
      }
      known.emplace_back(group_key(factor.columns, row), factor.first_effect + group);
    }
    std::ranges::sort(known);
    Intercepts& intercepts = all.emplace_back(Intercepts{factor.columns});
    for (const auto& [key, effect] : known) {
      intercepts.keys.push_back(key);
      intercepts.effects.push_back(effects_[effect]);
      if (!fit_.covariance) continue;
      intercepts.deviations.push_back(deviations_[effect]);
      for (const double slope : sensitivities_.row(effect)) {
        intercepts.sensitivities.push_back(slope);
      }
    }
  }
  return all;
}

}  // namespace ordkit::linear

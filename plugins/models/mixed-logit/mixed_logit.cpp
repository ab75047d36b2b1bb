// The cumulative link model with normal random intercepts, crossed or nested:
// F^-1(P(y <= k)) = theta_k - x.w - the sum of the effects of the row's groups.
#include "intercepts.hpp"
#include "marginal.hpp"
#include "ordkit/linear.hpp"

namespace ordkit::linear {
namespace {

constexpr double huge_deviation = 10;

RowSets groups_by(const Grouping& columns, const Dataset& data,
                  std::span<const std::size_t> rows = {}) {
  return RowSets::by(rows.empty() ? data.rows() : rows.size(), [&](std::size_t i) {
    return group_key(columns, data.features.row(rows.empty() ? i : rows[i]));
  });
}

/// Without a formula, the rows' groups and each column of many categories get random intercepts,
/// and every other column a slope.
Formula formula_for(const std::string& text, const Dataset& data) {
  constexpr std::size_t many = 12;
  const RowSets own = RowSets::of_keys(data.rows(), data.groups);
  std::vector<std::size_t> not_fixed;
  std::vector<Grouping> groupings;
  std::vector<std::vector<std::uint32_t>> taken;
  for (std::size_t j = 0; j < data.columns(); ++j) {
    if (!data.is_category(j)) continue;
    const RowSets groups = groups_by({j}, data);
    const bool is_own = !data.groups.empty() && groups.of_row == own.of_row;
    if (!is_own && (!text.empty() || groups.count() <= many)) continue;
    not_fixed.push_back(j);
    if (groups.count() > 1 && !groups.are_all_alone() &&
        std::ranges::count(taken, groups.of_row) == 0) {
      groupings.push_back({j});
      taken.push_back(groups.of_row);
    }
  }
  Formula formula = parse_formula("formula", text.empty() ? "." : text, data, not_fixed);
  if (text.empty()) {
    formula.groupings = groupings;
  } else if (formula.groupings.empty()) {
    throw Error(
        "formula needs a random intercept, as in x + (1|site); without one, use ordered-logit");
  }
  return formula;
}

/// Why the likelihood gives no valid errors. Empty if it does.
std::string why_no_errors(const Design& design, const std::vector<Grouping>& groupings) {
  const Dataset& data = design.data();
  if (!weights_are_counts(data)) {
    return "with sampling weights there are no standard errors; ordered-logit with --group has "
           "valid ones";
  }
  const RowSets own = RowSets::of_keys(design.rows.size(), gather(data.groups, design.rows));
  const auto is_own = [&](const Grouping& columns) {
    return groups_by(columns, data, design.rows).of_row == own.of_row;
  };
  if (own.are_all_alone() || std::ranges::any_of(groupings, is_own)) return "";
  return "the groups of --group have no random intercept, so there are no standard errors; add one "
         "to the formula, or leave out --group";
}

/// Starts from the fit without random intercepts, and keeps its penalties against separation.
Fit fit_marginal(const Marginal& likelihood, const Fit& plain, const Groups& groups,
                 const Context& context) {
  const Index fixed = plain.point().size();
  VectorXd start = likelihood.start();
  start.head(fixed) = plain.point();
  Fit fit{.likelihood = likelihood,
          .design = plain.design,
          .search = plain.search,
          .separation = plain.separation,
          .escape = plain.escape};
  fit.search.penalties.conservativeResizeLike(VectorXd::Zero(start.size()));
  fit.search.must_settle.conservativeResizeLike(VectorXd::Ones(start.size()));
  fit.search.information = plain.maximum.derivatives.information;
  fit.search.information.conservativeResizeLike(MatrixXd::Zero(start.size(), start.size()));
  for (Index j = fixed; j < start.size(); ++j) {
    fit.search.information(j, j) = 2 * static_cast<double>(groups.factors[j - fixed].count());
  }
  fit.maximum = maximise(likelihood, start, fit.search, context);
  if (!fit.maximum.has_converged) {
    throw Error(
        "the fit does not converge, as when the groups alone decide the level; try fewer terms");
  }

  constexpr double negligible = 1e-3;
  VectorXd point = fit.point();
  for (double& deviation : point.tail(point.size() - fixed)) {
    deviation = std::abs(deviation) < negligible ? 0 : std::abs(deviation);
  }
  if (point != fit.point()) {
    Derivatives there = penalised(likelihood, point, fit.search.penalties, {}, context);
    there.information = std::move(fit.maximum.derivatives.information);
    fit.maximum.derivatives = std::move(there);
    fit.maximum.point = point;
  }
  fit.find_supremum(context);
  return fit;
}

void remark_on_deviations(const Task& task, const Fit& fit, const Groups& groups, unsigned nodes) {
  constexpr Index few_groups = 10;
  for (Index f = 0; f < std::ssize(groups.factors); ++f) {
    const Factor& factor = groups.factors[f];
    const std::string name = grouping_name(factor.columns, task.design.data());
    const double deviation = fit.point()[task.design.layout.size() + f];
    if (deviation == 0) {
      task.warn(concat("the variance of ", name,
                       " is estimated at 0: its groups differ no more than chance and the other "
                       "terms would make them"));
    } else if (deviation > huge_deviation) {
      task.warn(concat(
          "the groups of ", name,
          " all but decide the level, so no estimate can be trusted, and none has an error"));
    } else if (nodes == 1 &&
               observations(task.design.data()) < 2.5 * static_cast<double>(factor.count())) {
      task.warn(concat("the groups of ", name,
                       " have so few rows that Laplace's approximation is poor; with one grouping, "
                       "give quadrature=10"));
    }
    if (factor.count() < few_groups && task.has_errors) {
      task.report->note(
          concat(name, " has only ", factor.count(),
                 " groups, so p is too small for a column that is constant within each."));
    }
  }
}

class MixedLogit final : public Model {
public:
  static constexpr About about{
      .name = "mixed-logit",
      .summary = "ordered-logit with random intercepts, for raters, sites and repeated measures",
      .takes_weights = true,
      .takes_categories = true,
      .takes_group_column = true};

  struct Options {
    std::string formula;
    Link link = Link::logit;
    unsigned quadrature = 1;
    std::string against;
    TestRule tests = TestRule::if_quick;
    DecisionRule decision = DecisionRule::cost;

    void declare(Parameters& parameters) {
      parameters.formula("formula", formula,
                         "Such as x + (1|site); by default all columns, with intercepts for groups "
                         "and many categories");
      declare_link(parameters, link);
      parameters
          .integer("quadrature", quadrature,
                   "Adaptive nodes, for one grouping; 1 is Laplace's approximation")
          .range(1, 50);
      parameters.formula("against", against, "Fewer fixed terms, to test the formula against");
      declare_tests(parameters, tests);
      declare_decision(parameters, decision);
    }
  };

  MixedLogit(const Options& options, const Dataset& data, const Context& context)
      : MixedLogit(options, formula_for(options.formula, data), data, context) {}

  MixedLogit(Reader& in, const Context& /*context*/) : Model(read_state(in), in.levels()) {}

private:
  MixedLogit(const Options& options, const Formula& formula, const Dataset& data,
             const Context& context)
      : Model({formula}, {options.link, options.decision}, data, context,
              [&](const Task& task) { return estimate(options, formula.groupings, task); }) {}

  static Equation estimate(const Options& options, const std::vector<Grouping>& groupings,
                           const Task& task) {
    const auto& [design, context, report, is_main, has_errors] = task;
    const Formula smaller = parse_formula("against", options.against, design.data());
    if (!smaller.groupings.empty() && smaller.groupings != groupings) {
      throw Error(
          "against keeps the random intercepts of formula, each of which has a test of its own");
    }
    if (options.quadrature > 1 && groupings.size() > 1) {
      throw Error("quadrature needs a single grouping, and the formula has ", groupings.size());
    }
    const Cumulative without_groups(design, options.link);
    const Fit plain = Fit::of(without_groups, design, 0, context);
    task.warn(plain.separation);
    if (groupings.empty()) {
      task.warn(
          "no column has groups, so this is ordered-logit without its tests; name them in formula "
          "or with --group");
      if (report != nullptr) report_estimates(plain, options.link, {}, *report);
      return equation_of(plain, options.link);
    }

    const Groups groups(design, groupings);
    const Marginal likelihood(design, groups, options.link, options.quadrature);
    Fit fit = fit_marginal(likelihood, plain, groups, context);
    remark_on_deviations(task, fit, groups, options.quadrature);
    RandomIntercepts intercepts(fit, groups);
    if (has_errors && fit.point().tail(std::ssize(groupings)).maxCoeff() <= huge_deviation) {
      add_errors(task, groupings, intercepts, fit);
    }
    if (report != nullptr) {
      report_estimates(fit, options.link, intercepts.parameter_names(), *report);
      intercepts.report_deviations(context, *report);
      report_tests(fit, options.tests, options.against, task);
      intercepts.report_effects(*report);
    }
    Equation equation = equation_of(fit, options.link);
    equation.intercepts = intercepts.for_prediction();
    return equation;
  }

  static void add_errors(const Task& task, const std::vector<Grouping>& groupings,
                         RandomIntercepts& intercepts, Fit& fit) {
    if (const std::string why = why_no_errors(task.design, groupings); !why.empty()) {
      task.warn(why);
      return;
    }
    MatrixXd information = intercepts.measure_information(task.context);
    fit.covariance = covariance_from(information, task.context);
    if (!fit.covariance) {
      task.warn("the likelihood is flat at its maximum, so there are no standard errors");
      return;
    }
    fit.maximum.derivatives.information = std::move(information);
    for (Index j = task.design.layout.size(); j < fit.point().size(); ++j) {
      if (fit.point()[j] == 0) fit.covariance->matrix(j, j) = 0;
    }
  }
};

}  // namespace
}  // namespace ordkit::linear

ORDKIT_EXPORT(ordkit::linear::MixedLogit)

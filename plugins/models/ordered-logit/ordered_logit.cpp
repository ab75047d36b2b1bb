// The cumulative link model of McCullagh (1980), with the partial proportional odds of Peterson and
// Harrell (1990): F^-1(P(y <= k)) = (theta_k + n.b_k - x.w) / exp(s.z).
#include <numeric>

#include "ordkit/linear.hpp"
#include "proportional_odds.hpp"

namespace ordkit::linear {
namespace {

Formula fixed_formula(std::string_view parameter, const std::string& text, const Dataset& data) {
  Formula formula = parse_formula(parameter, text, data);
  if (!formula.groupings.empty()) {
    throw Error(parameter, " has a random intercept, which needs mixed-logit");
  }
  return formula;
}

void remark_on_errors(const Task& task, const Fit& fit, const std::optional<Clusters>& clusters) {
  constexpr std::size_t few_groups = 20;
  const bool has_groups = !task.design.data().groups.empty();
  if (!fit.covariance) {
    task.warn(has_groups && clusters->count < 2
                  ? "the rows are all of one group, so there are no standard errors"
                  : "the likelihood is flat at its maximum, so there are no standard errors");
    return;
  }
  const std::string kind = has_groups ? concat("cluster-robust, from ", clusters->count, " groups")
                                      : "sandwich, for sampling weights";
  task.report->scalar("standard errors", clusters ? kind : "from the information matrix");
  if (!fit.thin.empty()) {
    std::vector<std::string> names;
    for (const Index input : fit.thin) names.push_back(task.design.label(input).name);
    task.warn(
        concat("too few ", has_groups ? "groups" : "rows", " bear on ", list_some(names),
               " for a robust error, which comes out too small, so there is no test or interval"));
  }
  if (has_groups && clusters->count < few_groups) {
    task.warn(concat("with only ", clusters->count,
                     " groups, cluster-robust errors tend to be too small"));
  }
}

class OrderedLogit final : public Model {
public:
  static constexpr About about{
      .name = "ordered-logit",
      .summary = "The proportional-odds model, with formulas, standard errors and tests",
      .takes_weights = true,
      .takes_categories = true,
      .keeps_monotone = true,
      .state_version = 2};

  struct Options {
    Link link = Link::logit;
    double l2 = 0;
    When brant = When::if_quick;
    DecisionRule decision = DecisionRule::cost;
    std::string formula = ".";
    std::string nominal, scale, against;
    TestRule tests = TestRule::if_quick;

    void declare(Parameters& parameters) {
      declare_link(parameters, link).tune_among({"logit", "probit", "cloglog"});
      parameters.real("l2", l2, "Penalty on the coefficients of the z-scored columns")
          .range(0, 1e12)
          .tune_log(1e-3, 100);
      parameters.choice("brant", brant, {"if-quick", "always", "never"},
                        "When to test for proportional odds");
      declare_decision(parameters, decision);
      parameters.formula("formula", formula,
                         "The terms, such as a*b + spline(c,4); a dot is every column");
      parameters.formula("nominal", nominal, "Terms with a slope for each cut");
      parameters.formula("scale", scale, "Terms for the spread of the latent value");
      parameters.formula("against", against, "A smaller formula to test this one against");
      declare_tests(parameters, tests);
    }
  };

  OrderedLogit(const Options& options, const Dataset& data, const Context& context)
      : Model({fixed_formula("formula", options.formula.empty() ? "." : options.formula, data),
               fixed_formula("nominal", options.nominal, data),
               fixed_formula("scale", options.scale, data)},
              {options.link, options.decision, options.l2}, data, context,
              [&](const Task& task) { return estimate(options, task); }) {}

  OrderedLogit(Reader& in, const Context& /*context*/)
      : Model(in.version() == 1 ? read_version_1(in) : read_state(in), in.levels()) {}

private:
  static Equation estimate(const Options& options, const Task& task) {
    fixed_formula("against", options.against, task.design.data());
    const Cumulative likelihood(task.design, options.link);
    Fit fit = Fit::of(likelihood, task.design, options.l2, task.context);
    task.warn(fit.separation);
    std::optional<Clusters> clusters;
    if (task.has_errors) {
      clusters = clusters_of(task.design);
      fit.covariance =
          covariance_of(likelihood, fit.point(), fit.maximum.derivatives, clusters, task.context);
      if (clusters) fit.thin = thin_inputs(task.design, *clusters, task.context);
      remark_on_errors(task, fit, clusters);
    }
    if (task.report != nullptr) {
      report_estimates(fit, options.link, {}, *task.report);
      report_tests(fit, options.tests, options.against, task);
    }
    if (fit.covariance) {
      report_proportional_odds({fit, options.link, clusters, options.tests, task.context},
                               options.brant, *task.report);
    }
    return equation_of(fit, options.link);
  }

  /// It had a slope for each z-scored column.
  static State read_version_1(Reader& in) {
    Equation equation{.link = in.choice(Link::cloglog), .inputs = Inputs(Encoder(in))};
    Decision decision(in);
    equation.present = read_present_levels(in);
    equation.layout.cuts = std::ssize(equation.present) - 1;
    equation.layout.location.resize(equation.inputs.width() - 1);
    std::iota(equation.layout.location.begin(), equation.layout.location.end(), 1);
    const auto slopes = in.vector<double>(equation.layout.location.size());
    equation.parameters = in.vector<double>(equation.present.size() - 1);
    equation.parameters.insert(equation.parameters.end(), slopes.begin(), slopes.end());
    equation.check(in);
    return {std::move(decision), {std::move(equation)}};
  }
};

}  // namespace
}  // namespace ordkit::linear

ORDKIT_EXPORT(ordkit::linear::OrderedLogit)

#include "inference.hpp"

#include <cmath>
#include <numbers>

#include "brant.hpp"
#include "ordkit/sdk/levels.hpp"

namespace ordkit::logit {
namespace {

constexpr double z_975 = 1.959963984540054;

Report::Row wald_row(const std::string& name, double estimate, double error) {
  const double z = estimate / error;
  return {name,
          estimate,
          error,
          z,
          std::erfc(std::abs(z) / std::numbers::sqrt2),
          estimate - z_975 * error,
          estimate + z_975 * error};
}

std::vector<std::string> wald_columns(const std::string& first) {
  return {first, "estimate", "std. error", "z", "p", "95% from", "95% to"};
}

}  // namespace

void report_estimates(const Problem& problem, const Solution& fit, const Dataset& data,
                      Report& report) {
  const DesignMatrix& design = problem.design;
  const VectorXd variances = fit.information.slope_covariance().diagonal();
  const bool has_odds = problem.link == Link::logit;

  // Centring the columns moved every cut by shift.slopes.
  VectorXd shift(design.width());
  std::vector<Report::Row> coefficients;
  for (Index j = 0; j < design.width(); ++j) {
    const InputInfo& input = design.inputs[static_cast<std::size_t>(j)];
    shift[j] = input.origin * input.factor;
    const double estimate = fit.point.slopes[j] * input.factor;
    coefficients.push_back(wald_row(input.name, estimate, std::sqrt(variances[j]) * input.factor));
    if (has_odds) coefficients.back().emplace_back(std::exp(estimate));
  }

  const VectorXd cut_variances = fit.information.cut_variances(shift);
  std::vector<Report::Row> cuts;
  for (Index k = 0; k < cut_variances.size(); ++k) {
    const auto below = static_cast<std::size_t>(k);
    cuts.push_back(wald_row(concat(data.level_label(design.present[below]), " | ",
                                   data.level_label(design.present[below + 1])),
                            fit.point.cuts[k] + shift.dot(fit.point.slopes),
                            std::sqrt(cut_variances[k])));
  }

  std::vector<std::string> columns = wald_columns("column");
  if (has_odds) columns.emplace_back("odds ratio");
  report.scalar("observations", total_weight(data))
      .scalar("log-likelihood", fit.log_likelihood)
      .scalar("AIC",
              2 * (static_cast<double>(coefficients.size() + cuts.size()) - fit.log_likelihood))
      .scalar("Newton steps", fit.iterations)
      .table("coefficients", columns, coefficients)
      .table("cuts", wald_columns("between"), cuts);
  if (!design.references.empty()) {
    report.note(concat("Reference categories: ", join(design.references), "."));
  }
  if (problem.l2 > 0) {
    report.scalar("l2", problem.l2)
        .note("The penalty biases the estimates, so errors and tests are only a guide.");
  }
}

void report_brant(const Problem& problem, const Solution& fit, BrantMode mode, const Dataset& data,
                  const Context& context, Report& report) {
  constexpr double quick_work = 2e10;
  constexpr Index most_slopes = 3'000;
  const DesignMatrix& design = problem.design;
  const Index slopes = fit.point.cuts.size() * design.width();
  if (mode == BrantMode::never || problem.link != Link::logit || fit.point.cuts.size() < 2 ||
      slopes == 0) {
    return;
  }
  if (slopes > most_slopes) {
    report.note("There are too many columns and levels to test for proportional odds.");
    return;
  }
  if (mode == BrantMode::if_quick &&
      static_cast<double>(data.rows()) * static_cast<double>(slopes * slopes) > quick_work) {
    report.note(
        "The test of proportional odds takes long on so large a table; brant=always runs it.");
    return;
  }

  const std::optional<Brant> test = brant_test(design, fit.point, context);
  if (!test) {
    report.note(
        "Proportional odds cannot be tested: the rows are too few for a binary logit at each cut.");
    return;
  }
  const auto row = [](const std::string& name, const ChiSquare& chi) {
    return Report::Row{name, chi.statistic, chi.degrees, chi.p()};
  };
  std::vector<Report::Row> rows{row("all columns", test->overall)};
  for (std::size_t j = 0; j < design.inputs.size(); ++j) {
    rows.push_back(row(design.inputs[j].name, test->by_column[j]));
  }
  report.table("proportional odds (Brant)", {"column", "chi-square", "df", "p"}, rows);
  if (test->cuts < fit.point.cuts.size()) {
    report.note(concat("The test of proportional odds compares ", test->cuts, " of the ",
                       fit.point.cuts.size(),
                       " cuts; at the others, the columns separate the rows."));
  }
}

}  // namespace ordkit::logit

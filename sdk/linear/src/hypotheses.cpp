#include "ordkit/linear/hypotheses.hpp"

#include <numeric>

#include "ordkit/linear/distributions.hpp"

namespace ordkit::linear {
namespace {

/// The nearest point that meets the hypothesis, in the metric of this covariance.
VectorXd nearest_under(const MatrixXd& contrast, const VectorXd& point,
                       const MatrixXd& covariance) {
  const Cholesky spread(sandwich(contrast, covariance));
  if (!spread.is_positive_definite()) return point;
  const VectorXd pull = contrast.transpose() * spread.solve(VectorXd(contrast * point));
  return point - covariance * pull;
}

MatrixXd projection_under(const MatrixXd& contrast) {
  const MatrixXd transposed = contrast.transpose();
  return MatrixXd::Identity(contrast.cols(), contrast.cols()) -
         product(transposed, Cholesky(product(contrast, transposed)).solve(contrast));
}

/// Whether `whole` has every column of `part`, by any function of it, and more.
bool is_interaction_of(const Term& whole, const Term& part) {
  return whole.symbols.size() > part.symbols.size() &&
         (whole.role == Role::scale) == (part.role == Role::scale) &&
         std::ranges::all_of(part.symbols, [&](const Symbol& symbol) {
           return std::ranges::count(whole.symbols, symbol.column, &Symbol::column) > 0;
         });
}

}  // namespace

MatrixXd zeros_at(const std::vector<Index>& parameters, Index size) {
  MatrixXd contrast = MatrixXd::Zero(std::ssize(parameters), size);
  for (Index i = 0; i < contrast.rows(); ++i) contrast(i, parameters[i]) = 1;
  return contrast;
}

MatrixXd equal_slopes(const std::vector<Index>& inputs, const Layout& layout) {
  std::vector<Index> earlier;
  std::vector<Index> later;
  for (const Index input : inputs) {
    const std::vector<Index> slopes = layout.parameters_of(input);
    if (slopes.empty()) continue;
    earlier.insert(earlier.end(), slopes.begin(), slopes.end() - 1);
    later.insert(later.end(), slopes.begin() + 1, slopes.end());
  }
  return zeros_at(later, layout.size()) - zeros_at(earlier, layout.size());
}

std::optional<Test> wald_test(const MatrixXd& contrast, const VectorXd& point,
                              const Covariance& covariance, std::string_view kind) {
  const auto degrees = static_cast<double>(contrast.rows());
  const Cholesky spread(sandwich(contrast, covariance.matrix));
  if (degrees > covariance.degrees || !spread.is_positive_definite()) return std::nullopt;
  const VectorXd gap = contrast * point;
  const double statistic = gap.dot(spread.solve(gap));
  if (!covariance.is_sandwich()) {
    return Test{std::string(kind), statistic, contrast.rows(), chi_squared_p(statistic, degrees)};
  }
  const double left = covariance.degrees - degrees + 1;
  const double ratio = statistic / degrees * left / covariance.degrees;
  return Test{concat(kind, " F"), ratio, contrast.rows(), f_p(ratio, degrees, left)};
}

std::optional<Test> likelihood_ratio_test(const Likelihood& likelihood, Search search,
                                          const Maximum& free, const MatrixXd& contrast,
                                          const VectorXd& start, const Context& context) {
  search.projection = projection_under(contrast);
  search.information = free.derivatives.information;
  search.memo = free.derivatives.memo;
  search.wants_only_value = true;
  for (const VectorXd& from : {likelihood.restart(start), likelihood.start()}) {
    const Maximum bound = maximise(likelihood, search.projection * from, search, context);
    // Laplace's approximation can have a false peak, above the free fit's.
    if (!bound.has_converged || bound.derivatives.value > free.derivatives.value + 1e-3) continue;
    const double statistic = std::max(0.0, 2 * (free.derivatives.value - bound.derivatives.value));
    return Test{"likelihood ratio", statistic, contrast.rows(),
                chi_squared_p(statistic, static_cast<double>(contrast.rows()))};
  }
  return std::nullopt;
}

std::optional<Test> likelihood_ratio_test(const Fit& fit, const MatrixXd& contrast,
                                          const VectorXd& start, const Context& context) {
  Maximum free = fit.maximum;
  free.derivatives.value = fit.supremum.value;
  return likelihood_ratio_test(fit.likelihood, fit.supremum.search, free, contrast, start, context);
}

/// On a long table the two tests agree where it matters, and the fits would take most of the time.
bool tests_by_likelihood(const Fit& fit, TestRule rule, std::size_t count) {
  constexpr double most_rows = 20'000;
  constexpr double most_work = 2e9;
  if (fit.covariance->is_sandwich() || rule == TestRule::wald) return false;
  const auto rows = static_cast<double>(fit.design.rows.size());
  const double in_a_row = std::pow(fit.design.gram.rows(), 2) + 200;
  const double work =
      static_cast<double>(count) * (rows * in_a_row + 8 * std::pow(fit.point().size(), 3));
  return rule == TestRule::likelihood || (rows <= most_rows && work <= most_work);
}

std::optional<Test> test(const Fit& fit, const Hypothesis& hypothesis, bool by_likelihood,
                         const Context& context) {
  const MatrixXd& contrast = hypothesis.contrast;
  std::vector<Index> sound_rows(contrast.rows());
  std::iota(sound_rows.begin(), sound_rows.end(), 0);
  for (Index j = 0; j < contrast.cols(); ++j) {
    if ((!fit.is_separated(j) && !fit.is_thin(j)) || contrast.col(j).isZero()) continue;
    // A nominal slope that runs off makes cuts cross, and the likelihood is then too high.
    if (fit.is_separated(j) && j < fit.design.layout.location_start()) return std::nullopt;
    std::erase_if(sound_rows, [&](Index row) { return std::abs(contrast(row, j)) > 1e-9; });
  }
  if (!fit.covariance->is_sandwich() && (by_likelihood || hypothesis.drops_every_slope)) {
    const VectorXd start = hypothesis.drops_every_slope
                               ? fit.likelihood.start()
                               : nearest_under(contrast, fit.point(), fit.covariance->matrix);
    auto found = likelihood_ratio_test(fit, contrast, start, context);
    if (found) return found;
  }
  if (sound_rows.empty()) return std::nullopt;
  return wald_test(contrast(sound_rows, Eigen::indexing::all), fit.point(), *fit.covariance);
}

/// A main effect alone would be tested at whatever happens to be 0 or the reference in the
/// interactions that hold it. With them, the test does not depend on that choice.
std::vector<Hypothesis> term_hypotheses(const Fit& fit) {
  const Layout& layout = fit.design.layout;
  const std::vector<Term>& terms = fit.design.terms.list;
  std::vector<Hypothesis> hypotheses;
  std::vector<Index> slopes;
  for (const Term& term : terms) {
    std::vector<Index> parameters = layout.parameters_of(term.inputs);
    if (parameters.empty()) continue;
    slopes.insert(slopes.end(), parameters.begin(), parameters.end());
    const std::size_t own = parameters.size();
    for (const Term& other : terms) {
      if (is_interaction_of(other, term)) {
        std::ranges::copy(layout.parameters_of(other.inputs), std::back_inserter(parameters));
      }
    }
    constexpr std::array prefixes{"", "nominal: ", "scale: "};
    hypotheses.push_back({concat(prefixes[static_cast<std::size_t>(term.role)], term.name,
                                 parameters.size() > own ? " and its interactions" : ""),
                          zeros_at(parameters, fit.point().size())});
  }
  if (!slopes.empty()) {
    hypotheses.push_back({"all terms", zeros_at(slopes, fit.point().size()), true});
  }
  return hypotheses;
}

std::vector<std::string> test_columns() { return {"term", "statistic", "df", "p", "test"}; }

Report::Row test_row(const std::string& name, const std::optional<Test>& test) {
  if (!test) return {name, {}, {}, {}, "none is valid"};
  return {name, test->statistic, test->degrees, test->p, test->kind};
}

void report_tests(const Fit& fit, TestRule rule, const std::string& against, const Task& task) {
  if (!fit.covariance) {
    if (!against.empty()) {
      task.warn("a fit without standard errors cannot be tested against another");
    }
    return;
  }
  const Context& context = task.context;
  std::vector<Hypothesis> hypotheses = term_hypotheses(fit);
  const std::size_t terms = hypotheses.size();
  const bool by_likelihood = tests_by_likelihood(fit, rule, terms);
  if (!against.empty()) hypotheses.push_back(nested_hypothesis(fit, against, context));
  std::vector<Report::Row> rows(hypotheses.size());
  context.parallel_for(rows.size(), [&](std::size_t h) {
    const bool fits_again = h < terms ? by_likelihood : rule != TestRule::wald;
    rows[h] = test_row(hypotheses[h].name, test(fit, hypotheses[h], fits_again, context));
  });
  if (!rows.empty()) task.report->table("tests", test_columns(), rows);
}

}  // namespace ordkit::linear

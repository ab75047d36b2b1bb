#include "newton.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace ordkit::logit {
namespace {

/// The log-likelihood, its gradient, and the blocks of its negated Hessian.
struct Derivatives {
  Derivatives(Index cuts, Index width)
      : gradient{VectorXd::Zero(cuts), VectorXd::Zero(width)},
        diagonal(VectorXd::Zero(cuts)),
        beside(VectorXd::Zero(cuts)),
        cross(MatrixXd::Zero(cuts, width)),
        slopes(MatrixXd::Zero(width, width)) {}

  void operator+=(const Derivatives& other) {
    value += other.value;
    gradient.cuts += other.gradient.cuts;
    gradient.slopes += other.gradient.slopes;
    diagonal += other.diagonal;
    beside += other.beside;
    cross += other.cross;
    slopes += other.slopes;
  }

  double value = 0;
  Point gradient;
  VectorXd diagonal, beside;
  MatrixXd cross, slopes;
};

void add_block(const Problem& problem, const Point& at, const Block& block, Derivatives& total) {
  const Index upper =
      problem.divide_after ? Index{block.level > *problem.divide_after} : block.level;
  const Index lower = upper - 1;
  const bool has_upper = upper < at.cuts.size();
  const bool has_lower = lower >= 0;
  RowValues eta = RowValues::Zero(block.x.rows());
  for (Index j = 0; j < block.x.cols(); ++j) eta += at.slopes[j] * block.x.col(j).array();
  const RowTerms terms(problem.link, has_lower ? at.cuts[lower] : -infinity,
                       has_upper ? at.cuts[upper] : infinity, eta);

  const RowValues& w = block.weights;
  const auto add_cut = [&](Index k, const RowValues& slope, const RowValues& curvature) {
    total.gradient.cuts[k] += (w * slope).sum();
    total.diagonal[k] += (w * curvature).sum();
    add_products(block.x, -w * (curvature + terms.upper_lower), total.cross.row(k));
  };
  if (has_upper) add_cut(upper, terms.by_upper, terms.upper_upper);
  if (has_lower) add_cut(lower, terms.by_lower, terms.lower_lower);
  if (has_upper && has_lower) total.beside[lower] += (w * terms.upper_lower).sum();

  total.value += (w * terms.log_p).sum();
  add_products(block.x, -w * (terms.by_upper + terms.by_lower), total.gradient.slopes);
  add_gram(block.x, w * (terms.upper_upper + terms.lower_lower + 2 * terms.upper_lower),
           total.slopes);
}

/// With the penalty l2 |slopes|^2 / 2.
Derivatives differentiate(const Problem& problem, const Point& at, const Context& context) {
  Derivatives total = problem.design.sum(
      Derivatives(at.cuts.size(), at.slopes.size()), 1, context,
      [&](const Block& block, Derivatives& sum) { add_block(problem, at, block, sum); });
  total.value -= problem.l2 / 2 * at.slopes.squaredNorm();
  total.gradient.slopes -= problem.l2 * at.slopes;
  total.slopes.diagonal().array() += problem.l2;
  return total;
}

bool is_small(const VectorXd& step, const VectorXd& value) {
  return (step.array().abs() <= 1e-5 + 1e-7 * value.array().abs()).all();
}

/// Halves the step until the cuts stay in order and a fair part of the promised `gain` is made.
/// Gives the share of the step that was taken, which is 0 if none would do.
double line_search(const Problem& problem, const Point& step, double gain, double noise, Point& at,
                   Derivatives& here, const Context& context) {
  constexpr int most_halvings = 60;
  for (int halvings = 0; halvings < most_halvings; ++halvings) {
    const double length = std::ldexp(1.0, -halvings);
    Point next{at.cuts + length * step.cuts, at.slopes + length * step.slopes};
    const Index gaps = next.cuts.size() - 1;
    if ((next.cuts.tail(gaps).array() <= next.cuts.head(gaps).array()).any()) continue;
    Derivatives there = differentiate(problem, next, context);
    if (!(there.value >= here.value + 0.1 * length * gain - noise)) continue;
    at = std::move(next);
    here = std::move(there);
    return length;
  }
  return 0;
}

}  // namespace

Information::Information(VectorXd diagonal, const VectorXd& beside, const MatrixXd& cross,
                         const MatrixXd& slopes)
    : pivots_(std::move(diagonal)), ratios_(beside), absorbed_(cross) {
  for (Index k = 0; k + 1 < pivots_.size(); ++k) {
    ratios_[k] /= pivots_[k];
    pivots_[k + 1] -= ratios_[k] * beside[k];
  }
  for (Index j = 0; j < cross.cols(); ++j) absorbed_.col(j) = solve_cuts(cross.col(j));
  schur_.compute(slopes - cross.transpose() * absorbed_);
}

bool Information::positive_definite() const {
  return (pivots_.array() > 0).all() && schur_.info() == Eigen::Success;
}

VectorXd Information::solve_cuts(VectorXd right) const {
  for (Index k = 1; k < right.size(); ++k) right[k] -= ratios_[k - 1] * right[k - 1];
  right.array() /= pivots_.array();
  for (Index k = right.size() - 1; k > 0; --k) right[k - 1] -= ratios_[k - 1] * right[k];
  return right;
}

Point Information::solve(const Point& right) const {
  const VectorXd slopes = schur_.solve(right.slopes - absorbed_.transpose() * right.cuts);
  return {solve_cuts(right.cuts) - absorbed_ * slopes, slopes};
}

MatrixXd Information::slope_covariance() const {
  return schur_.solve(MatrixXd::Identity(absorbed_.cols(), absorbed_.cols()));
}

VectorXd Information::cut_variances(const VectorXd& shift) const {
  VectorXd variances(pivots_.size());
  for (Index k = 0; k < variances.size(); ++k) {
    const VectorXd through_slopes = shift - absorbed_.row(k).transpose();
    variances[k] = solve_cuts(VectorXd::Unit(variances.size(), k))[k] +
                   through_slopes.dot(schur_.solve(through_slopes));
  }
  return variances;
}

Point starting_point(const DesignMatrix& design, Link link) {
  const std::vector<double>& weights = design.level_weights;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Point start{VectorXd(std::ssize(weights) - 1), VectorXd::Zero(design.width())};
  double below = 0;
  for (Index k = 0; k < start.cuts.size(); ++k) {
    below += weights[static_cast<std::size_t>(k)];
    start.cuts[k] = rough_quantile(link, below / total);
  }
  return start;
}

Solution maximise(const Problem& problem, Point start, const Context& context) {
  constexpr std::size_t most_iterations = 200;
  const std::vector<double>& weights = problem.design.level_weights;
  const double total_weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double noise = 1e-12 * total_weight;

  Solution solution{.point = std::move(start), .drift = VectorXd::Zero(problem.design.width())};
  Derivatives here = differentiate(problem, solution.point, context);
  // A rare column whose rows are all far in a tail has next to no curvature, and its wild step
  // would shorten everyone's. Damping (Levenberg, 1944) reins it in, and is gone before the end.
  double damping = 0;
  // Near a maximum, both the gain and the step vanish. Under separation, only the gain does.
  for (int idle_steps = 0; solution.iterations < most_iterations && idle_steps < 3;
       ++solution.iterations) {
    MatrixXd curvature = here.slopes;
    curvature.diagonal().array() += damping;
    solution.information = Information(here.diagonal, here.beside, here.cross, curvature);
    if (solution.converged || !solution.information.positive_definite()) break;
    const Point step = solution.information.solve(here.gradient);
    const double gain = step.cuts.dot(here.gradient.cuts) + step.slopes.dot(here.gradient.slopes);
    const double taken = line_search(problem, step, gain, noise, solution.point, here, context);
    if (taken == 0) break;
    if (taken < 0.2 || damping > 0) {
      damping *= taken == 1 ? 0.1 : 2;
      if (taken < 0.2) damping = std::max(5 * damping, 1e-4 * total_weight);
      if (damping < 1e-7 * total_weight) damping = 0;
      continue;
    }
    solution.drift = step.slopes;
    idle_steps = gain < noise ? idle_steps + 1 : 0;
    // A cut in a wide gap between two levels' rows can move far and gain nothing.
    solution.converged = is_small(step.slopes, solution.point.slopes) &&
                         (gain < noise || is_small(step.cuts, solution.point.cuts));
    if (solution.converged) idle_steps = 0;
  }
  solution.log_likelihood = here.value + problem.l2 / 2 * solution.point.slopes.squaredNorm();
  return solution;
}

}  // namespace ordkit::logit

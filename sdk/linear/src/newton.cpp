#include "ordkit/linear/newton.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace ordkit::linear {
namespace {

/// Broyden, Fletcher, Goldfarb and Shanno's update, unless the surface curved the wrong way.
MatrixXd updated(MatrixXd information, const VectorXd& step, const VectorXd& fall_in_gradient) {
  const VectorXd expected = information * step;
  const double curvature = step.dot(fall_in_gradient);
  if (curvature > 1e-8 * step.dot(expected)) {
    information.noalias() += fall_in_gradient * (fall_in_gradient / curvature).transpose();
    information.noalias() -= expected * (expected / step.dot(expected)).transpose();
  }
  return information;
}

class Climber {
public:
  Climber(const Likelihood& likelihood, const Search& search, const Context& context)
      : likelihood_(likelihood),
        search_(search),
        context_(context),
        noise_(1e-12 * search.total_weight) {}

  Maximum run(VectorXd start) && {
    constexpr std::size_t most_steps = 300;
    best_.drift = VectorXd::Zero(start.size());
    best_.point = std::move(start);
    here() = penalised(likelihood_, best_.point, search_.penalties, search_.memo, context_);
    is_quasi_ = here().information.size() == 0;
    if (is_quasi_) here().information = search_.information;
    // Near a maximum, both the gain and the step vanish. Under separation, only the gain does.
    while (std::isfinite(here().value) && !best_.has_converged && best_.steps < most_steps &&
           idle_steps_ < 3 && advance()) {
      ++best_.steps;
    }
    best_.log_likelihood = here().value + search_.penalties.dot(best_.point.cwiseAbs2()) / 2;
    return std::move(best_);
  }

private:
  Derivatives& here() { return best_.derivatives; }

  /// False if no step could be taken, or none was needed.
  bool advance() {
    const std::optional<VectorXd> step = newton_step();
    if (!step) return false;
    const double gain = step->dot(here().gradient);
    const double enough = search_.wants_only_value ? 1e-6 : 1e-10;
    if ((is_quasi_ || search_.wants_only_value) && damping_ == 0 && gain < enough) {
      here().value += gain / 2;
      best_.has_converged = true;
      return false;
    }
    const double taken = line_search(*step, gain);
    if (taken == 0) return false;
    if (!is_quasi_ && (taken < 0.2 || damping_ > 0)) {
      adjust_damping(taken);
      return true;
    }
    best_.drift = *step;
    idle_steps_ = gain < noise_ && !is_quasi_ ? idle_steps_ + 1 : 0;
    const VectorXd moved = gain < noise_ ? step->cwiseProduct(search_.must_settle) : *step;
    best_.has_converged =
        !is_quasi_ && (moved.array().abs() <= 1e-5 + 1e-7 * best_.point.array().abs()).all();
    return true;
  }

  /// Where the surface is not concave, the diagonal is raised until it is.
  std::optional<VectorXd> newton_step() {
    MatrixXd information = here().information;
    VectorXd gradient = here().gradient;
    information.diagonal() += damping_ * search_.must_settle;
    const double largest = information.diagonal().cwiseAbs().maxCoeff();
    if (const MatrixXd& projection = search_.projection; projection.size() > 0) {
      information = sandwich(projection, information) - largest * projection;
      information.diagonal().array() += largest;
      gradient = projection * gradient;
    }
    for (int power = -12; power < 4; ++power) {
      const Cholesky factor(information);
      if (factor.is_positive_definite()) return factor.solve(std::move(gradient));
      information.diagonal().array() += largest * std::pow(10, power);
    }
    return std::nullopt;
  }

  /// Halves the step until a fair part of the promised `gain` is made. Gives the share of the step
  /// that was taken, which is 0 if none would do.
  double line_search(const VectorXd& step, double gain) {
    constexpr int most_halvings = 60;
    for (int halvings = 0; halvings < most_halvings; ++halvings) {
      const double length = std::ldexp(1.0, -halvings);
      VectorXd next = best_.point + length * step;
      Derivatives there = penalised(likelihood_, next, search_.penalties, here().memo, context_);
      if (!(there.value >= here().value + 0.1 * length * gain - noise_) ||
          !there.gradient.allFinite()) {
        continue;
      }
      if (is_quasi_) {
        there.information =
            updated(std::move(here().information), length * step, here().gradient - there.gradient);
      }
      best_.point = std::move(next);
      here() = std::move(there);
      return length;
    }
    return 0;
  }

  /// A rare column whose rows are all far in a tail has next to no curvature, and its wild step
  /// would shorten everyone's. Damping (Levenberg, 1944) reins it in, and is gone before the end.
  void adjust_damping(double taken) {
    damping_ *= taken == 1 ? 0.1 : 2;
    if (taken < 0.2) damping_ = std::max(5 * damping_, 1e-4 * search_.total_weight);
    if (damping_ < 1e-7 * search_.total_weight) damping_ = 0;
  }

  const Likelihood& likelihood_;
  const Search& search_;
  const Context& context_;
  double noise_;
  Maximum best_;
  bool is_quasi_ = false;
  double damping_ = 0;
  int idle_steps_ = 0;
};

}  // namespace

Search search_for(const Layout& layout, double total_weight) {
  Search search{VectorXd::Zero(layout.size()), VectorXd::Ones(layout.size()), total_weight};
  for (Index k = 0; k < layout.cuts; ++k) search.must_settle[layout.cut_start(k)] = 0;
  return search;
}

Derivatives penalised(const Likelihood& likelihood, const VectorXd& point,
                      const VectorXd& penalties, const std::any& memo, const Context& context) {
  context.check_cancelled();
  Derivatives here = likelihood.at(point, memo, context);
  here.value -= penalties.dot(point.cwiseAbs2()) / 2;
  here.gradient -= penalties.cwiseProduct(point);
  if (here.information.size() > 0) here.information.diagonal() += penalties;
  return here;
}

Maximum maximise(const Likelihood& likelihood, VectorXd start, const Search& search,
                 const Context& context) {
  return Climber(likelihood, search, context).run(std::move(start));
}

}  // namespace ordkit::linear

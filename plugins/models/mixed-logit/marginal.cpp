#include "marginal.hpp"

#include <cmath>
#include <optional>

#include "ordkit/linear.hpp"

namespace ordkit::linear {
namespace {

/// Each row's weighted log-probability, and its derivatives by the two cuts.
struct RowParts {
  explicit RowParts(Index rows)
      : log_p(rows), by_upper(rows), by_lower(rows), slope_by_upper(rows), slope_by_lower(rows) {}

  /// By the row's latent value.
  [[nodiscard]] ArrayXd slope() const { return -by_upper - by_lower; }
  [[nodiscard]] ArrayXd curvature() const { return slope_by_upper + slope_by_lower; }

  ArrayXd log_p, by_upper, by_lower, slope_by_upper, slope_by_lower;
  ArrayXd curvature_by_upper, curvature_by_lower;  ///< If they were asked for.
};

/// The derivatives of J, averaged over the quadrature's nodes. With one node, those at the mode.
struct Averages {
  double correction = 0;  ///< To Laplace's value.
  ArrayXd by_upper, by_lower;
  VectorXd by_deviations;
  VectorXd by_mode;       ///< By effect: what the value gains as its nodes move.
  ArrayXd by_log_spread;  ///< By row: what it gains as the nodes of the row's group spread.
};

}  // namespace

class Marginal::Evaluation {
public:
  Evaluation(const Marginal& model, const VectorXd& point, const Context& context)
      : model_(model),
        design_(model.design_),
        groups_(model.groups_),
        point_(point),
        context_(context),
        deviations_(point.tail(std::ssize(groups_.factors))),
        fixed_(groups_.rows()) {
    const Layout& layout = design_.layout;
    for_blocks([&](const Block& block, Index first) {
      fixed_.segment(first, block.size()) =
          block.combine(layout.location, point.data() + layout.location_start());
    });
  }

  Derivatives run(Mode mode) && {
    Derivatives impossible{-infinity, VectorXd::Zero(point_.size())};
    const Index gaps = design_.layout.cuts - 1;
    if ((point_.segment(1, gaps).array() <= point_.head(gaps).array()).any() || !find_mode(mode)) {
      return impossible;
    }
    const RowParts rows = rows_at(mode.u, true);
    mode.precision = std::make_shared<const Precision>(groups_, rows.curvature(), deviations_);
    if (!mode.precision->is_positive_definite()) return impossible;
    Leverages leverages = mode.precision->leverages(context_);
    mode.variances = std::move(leverages.variances);
    const Averages averages =
        model_.nodes_.size() > 1 ? over_nodes(mode, rows) : at_mode(mode, rows);
    const double value =
        joint(rows, mode.u) - mode.precision->log_determinant() / 2 + averages.correction;
    return {.value = value,
            .gradient = gradient(mode, rows, leverages.by_factor, averages),
            .memo = std::move(mode)};
  }

private:
  template <class Visit>
  void for_blocks(const Visit& visit) const {
    context_.parallel_chunks(design_.blocks.size(), 32, [&](std::size_t begin, std::size_t end) {
      for (std::size_t b = begin; b < end; ++b) visit(design_.blocks[b], groups_.block_starts[b]);
    });
  }

  /// One factor's effects, by row.
  [[nodiscard]] ArrayXd by_row(const Factor& factor, const VectorXd& effects) const {
    ArrayXd values(groups_.rows());
    for (Index i = 0; i < values.size(); ++i) values[i] = effects[factor.effect(i)];
    return values;
  }

  /// Z L effects.
  [[nodiscard]] ArrayXd to_rows(const VectorXd& effects) const {
    ArrayXd values = ArrayXd::Zero(groups_.rows());
    for (Index f = 0; f < deviations_.size(); ++f) {
      values += deviations_[f] * by_row(groups_.factors[f], effects);
    }
    return values;
  }

  /// Z' values, with each factor's part scaled.
  [[nodiscard]] VectorXd to_effects(const ArrayXd& values, const VectorXd& scales) const {
    VectorXd sums = VectorXd::Zero(groups_.effects);
    for (Index f = 0; f < scales.size(); ++f) {
      const Factor& factor = groups_.factors[f];
      for (Index i = 0; i < values.size(); ++i) sums[factor.effect(i)] += values[i];
      sums.segment(factor.first_effect, factor.count()) *= scales[f];
    }
    return sums;
  }

  [[nodiscard]] RowParts rows_at(const VectorXd& u, bool with_third = false) const {
    const ArrayXd eta = fixed_ + to_rows(u);
    RowParts rows(groups_.rows());
    rows.curvature_by_upper.resize(with_third ? eta.size() : 0);
    rows.curvature_by_lower.resize(with_third ? eta.size() : 0);
    for_blocks([&](const Block& block, Index first) {
      CutPair interval{.has_one_width = true};
      if (block.level < design_.layout.cuts) {
        interval.upper = point_[block.level] - eta.segment(first, block.size());
      }
      if (block.level > 0) {
        interval.lower = point_[block.level - 1] - eta.segment(first, block.size());
      }
      const IntervalDerivatives d(model_.link_, interval, with_third);
      const auto put = [&](ArrayXd& out, const RowValues& values) {
        out.segment(first, block.size()) = block.weights * values;
      };
      put(rows.log_p, d.log_p);
      put(rows.by_upper, d.by_upper);
      put(rows.by_lower, d.by_lower);
      put(rows.slope_by_upper, d.upper_upper + d.upper_lower);
      put(rows.slope_by_lower, d.lower_lower + d.upper_lower);
      if (!with_third) return;
      put(rows.curvature_by_upper, d.curvature_by_upper);
      put(rows.curvature_by_lower, d.curvature_by_lower);
    });
    return rows;
  }

  static double joint(const RowParts& rows, const VectorXd& u) {
    return rows.log_p.sum() - u.squaredNorm() / 2;
  }

  /// Newton's method. Where factoring is dear, an earlier factor serves while its steps shrink
  /// fast.
  bool find_mode(Mode& mode) const {
    constexpr int most_steps = 200;
    RowParts rows = rows_at(mode.u);
    double last_size = infinity;
    bool is_stale = !model_.is_dear_to_factor_ || mode.precision == nullptr;
    for (int steps = 0; steps < most_steps && std::isfinite(joint(rows, mode.u)); ++steps) {
      if (is_stale) {
        mode.precision =
            std::make_shared<const Precision>(groups_, rows.curvature().max(0), deviations_);
      }
      if (!mode.precision->is_positive_definite()) return false;
      const VectorXd step = mode.precision->solve(to_effects(rows.slope(), deviations_) - mode.u);
      const double size = step.lpNorm<Eigen::Infinity>();
      // After a true Newton step, the error is about the square of its size.
      if (size < (is_stale && model_.link_ != Link::cauchit ? 1e-6 : 1e-10)) {
        mode.u += step;
        return true;
      }
      const double least = joint(rows, mode.u) - 1e-12 * design_.total_weight();
      double length = 1;
      while (rows = rows_at(mode.u + length * step),
             !(joint(rows, mode.u + length * step) >= least)) {
        length /= 2;
        if (length < 1e-12) return false;
      }
      mode.u += length * step;
      is_stale = !model_.is_dear_to_factor_ || length < 1 || size > last_size / 3;
      last_size = size;
    }
    return false;
  }

  [[nodiscard]] Averages at_mode(const Mode& mode, const RowParts& rows) const {
    Averages averages{0,
                      rows.by_upper,
                      rows.by_lower,
                      VectorXd(deviations_.size()),
                      VectorXd::Zero(groups_.effects),
                      ArrayXd::Ones(groups_.rows())};
    for (Index f = 0; f < deviations_.size(); ++f) {
      averages.by_deviations[f] = (rows.slope() * by_row(groups_.factors[f], mode.u)).sum();
    }
    return averages;
  }

  /// A group's likelihood is Laplace's times the sum of w exp(J(m + t s) - J(m) + t^2 / 2) over the
  /// nodes t, where s^2 is the inverse of its precision.
  [[nodiscard]] Averages over_nodes(const Mode& mode, const RowParts& at_mode) const {
    const Factor& factor = groups_.factors.front();
    const auto by_group = [&](const ArrayXd& values) -> ArrayXd {
      return to_effects(values, VectorXd::Ones(1));
    };
    const ArrayXd peak = by_group(at_mode.log_p) - mode.u.array().square() / 2;
    const ArrayXd zeros = ArrayXd::Zero(groups_.effects);
    ArrayXd total = zeros;
    ArrayXd by_deviation = zeros;
    ArrayXd by_mode = zeros;
    ArrayXd by_spread = zeros;
    ArrayXd by_upper = ArrayXd::Zero(groups_.rows());
    ArrayXd by_lower = by_upper;
    for (const auto [place, weight] : model_.nodes_) {
      const ArrayXd offset = place * mode.variances.array().sqrt();
      const ArrayXd u = mode.u.array() + offset;
      const RowParts rows = rows_at(u);
      const ArrayXd share =
          weight * (by_group(rows.log_p) - u.square() / 2 - peak + place * place / 2).exp();
      const ArrayXd slope = by_group(rows.slope());
      const ArrayXd of_row = by_row(factor, share);
      total += share;
      by_upper += of_row * rows.by_upper;
      by_lower += of_row * rows.by_lower;
      by_deviation += share * slope * u;
      by_mode += share * (deviations_[0] * slope - u);
      by_spread += share * (deviations_[0] * slope - u) * offset;
    }
    const ArrayXd total_of_row = by_row(factor, total);
    return {total.log().sum(),       by_upper / total_of_row,
            by_lower / total_of_row, VectorXd::Constant(1, (by_deviation / total).sum()),
            by_mode / total,         by_row(factor, 1 + by_spread / total)};
  }

  /// A parameter moves log|H| directly, and through the mode. One solve with H carries the second
  /// effect back to the rows, for all the parameters at once.
  [[nodiscard]] VectorXd gradient(const Mode& mode, const RowParts& rows,
                                  const std::vector<ArrayXd>& leverages,
                                  const Averages& averages) const {
    ArrayXd half_leverage = ArrayXd::Zero(groups_.rows());
    for (Index f = 0; f < deviations_.size(); ++f) {
      half_leverage += deviations_[f] / 2 * leverages[f];
    }
    half_leverage *= averages.by_log_spread;
    const VectorXd adjoint = mode.precision->solve(
        averages.by_mode +
        to_effects(half_leverage * (rows.curvature_by_upper + rows.curvature_by_lower),
                   deviations_));
    const ArrayXd carried = to_rows(adjoint);
    const ArrayXd more_upper =
        carried * rows.slope_by_upper - half_leverage * rows.curvature_by_upper;
    const ArrayXd more_lower =
        carried * rows.slope_by_lower - half_leverage * rows.curvature_by_lower;

    const Layout& layout = design_.layout;
    const auto add = [&](const Block& block, VectorXd& sum) {
      const Index first = groups_.block_starts[block.number];
      const RowValues upper = (averages.by_upper + more_upper).segment(first, block.size());
      const RowValues lower = (averages.by_lower + more_lower).segment(first, block.size());
      if (block.level < layout.cuts) sum[block.level] += upper.sum();
      if (block.level > 0) sum[block.level - 1] += lower.sum();
      block.add_dots(layout.location, -upper - lower, sum.data() + layout.location_start());
    };
    VectorXd total =
        design_.sum(VectorXd::Zero(point_.size()).eval(), point_.size(), context_, add);
    for (Index f = 0; f < deviations_.size(); ++f) {
      const Factor& factor = groups_.factors[f];
      total[layout.size() + f] =
          averages.by_deviations[f] + (by_row(factor, adjoint) * rows.slope() -
                                       (more_upper + more_lower) * by_row(factor, mode.u) -
                                       averages.by_log_spread * rows.curvature() * leverages[f])
                                          .sum();
    }
    return total;
  }

  const Marginal& model_;
  const Design& design_;
  const Groups& groups_;
  const VectorXd& point_;
  const Context& context_;
  VectorXd deviations_;
  ArrayXd fixed_;  ///< x.w
};

Marginal::Marginal(const Design& design, const Groups& groups, Link link, unsigned nodes)
    : design_(design), groups_(groups), link_(link), nodes_(hermite_nodes(nodes)) {
  double work = 0;
  for (const std::vector<Index>& part : groups.parts) work += std::pow(part.size(), 3);
  is_dear_to_factor_ = work > 1'000 * static_cast<double>(groups.rows());
}

VectorXd Marginal::start() const {
  VectorXd point = VectorXd::Constant(design_.layout.size() + std::ssize(groups_.factors), 0.7);
  point.head(design_.layout.size()) = Cumulative(design_, link_).start();
  return point;
}

/// The slope by a deviation is always 0 at 0, so a search would never leave it.
VectorXd Marginal::restart(const VectorXd& point) const {
  VectorXd moved = point;
  for (double& deviation : moved.tail(std::ssize(groups_.factors))) {
    deviation = std::max(std::abs(deviation), 0.2);
  }
  return moved;
}

Derivatives Marginal::at(const VectorXd& point, const std::any& memo,
                         const Context& context) const {
  const auto* nearby = std::any_cast<Mode>(&memo);
  return Evaluation(*this, point, context)
      .run(nearby != nullptr ? *nearby : Mode{VectorXd::Zero(groups_.effects)});
}

}  // namespace ordkit::linear

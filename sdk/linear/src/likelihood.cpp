#include "ordkit/linear/likelihood.hpp"

namespace ordkit::linear {
namespace {

/// Adds X_i' diag(weights(i, j)) X_j for each pair of predictors, on one side of the diagonal or
/// the other.
template <class Weights>
void add_pairs(const Block& block, const RowDerivatives& rows, const Weights& weights,
               MatrixXd& total) {
  for (std::size_t i = 0; i < RowDerivatives::most; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const auto [few, many] = std::minmax(
          rows.predictors[i], rows.predictors[j],
          [](const auto& a, const auto& b) { return a.inputs.size() < b.inputs.size(); });
      if (few.inputs.empty()) continue;
      block.add_products(many.inputs, few.inputs, weights(i, j),
                         i == j ? Triangle::lower : Triangle::both,
                         total.block(many.first_parameter, few.first_parameter,
                                     std::ssize(many.inputs), std::ssize(few.inputs)));
    }
  }
}

MatrixXd both_sides(const MatrixXd& one_side) {
  MatrixXd whole = one_side + one_side.transpose();
  whole.diagonal() = one_side.diagonal();
  return whole;
}

}  // namespace

Derivatives RowLikelihood::at(const VectorXd& point, const std::any& /*memo*/,
                              const Context& context) const {
  const Index size = point.size();
  const auto add = [&](const Block& block, Derivatives& sum) {
    RowDerivatives rows;
    differentiate(block, point, rows);
    sum.value += (block.weights * rows.log_p).sum();
    for (std::size_t i = 0; i < RowDerivatives::most; ++i) {
      const auto [inputs, first] = rows.predictors[i];
      if (!inputs.empty()) {
        block.add_dots(inputs, block.weights * rows.slopes[i], &sum.gradient[first]);
      }
    }
    const auto weights = [&](std::size_t i, std::size_t j) {
      return block.weights * rows.curvatures[i][j];
    };
    add_pairs(block, rows, weights, sum.information);
  };
  Derivatives total = design_.sum(Derivatives{0, VectorXd::Zero(size), MatrixXd::Zero(size, size)},
                                  size * size, context, add);
  total.information = both_sides(total.information);
  return total;
}

MatrixXd RowLikelihood::score_products(const VectorXd& point, const Clusters& clusters,
                                       const Context& context) const {
  const Index size = point.size();
  if (clusters.of_row.empty()) {
    const bool are_counts = weights_are_counts(design_.data());
    const auto add = [&](const Block& block, MatrixXd& sum) {
      RowDerivatives rows;
      differentiate(block, point, rows);
      const RowValues factors = are_counts ? block.weights : RowValues(block.weights.square());
      const auto weights = [&](std::size_t i, std::size_t j) {
        return factors * rows.slopes[i] * rows.slopes[j];
      };
      add_pairs(block, rows, weights, sum);
    };
    return both_sides(design_.sum(MatrixXd::Zero(size, size).eval(), size * size, context, add));
  }
  const auto add = [&](const Block& block, MatrixXd& scores) {
    RowDerivatives rows;
    differentiate(block, point, rows);
    for (std::size_t p = 0; p < RowDerivatives::most; ++p) {
      const auto [inputs, first] = rows.predictors[p];
      for (Index i = 0; i < block.size() && !inputs.empty(); ++i) {
        const double slope = block.weights[i] * rows.slopes[p][i];
        double* out = &scores(first, clusters.of_row[block.rows[i]]);
        for (const Index input : inputs) *out++ += slope * block.x(i, input);
      }
    }
  };
  const auto count = static_cast<Index>(clusters.count);
  const MatrixXd scores =
      design_.sum(MatrixXd::Zero(size, count).eval(), size * count, context, add);
  return product(scores, scores.transpose());
}

}  // namespace ordkit::linear

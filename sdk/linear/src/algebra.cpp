#include "ordkit/linear/algebra.hpp"

#include <Eigen/Cholesky>

namespace ordkit::linear {
namespace {

template <class Right>
void solve_in_place(const Eigen::Ref<const MatrixXd>& lower, Right& right) {
  lower.triangularView<Eigen::Lower>().solveInPlace(right);
  lower.triangularView<Eigen::Lower>().transpose().solveInPlace(right);
}

}  // namespace

MatrixXd product(const MatrixXd& left, const MatrixXd& right) { return left * right; }

MatrixXd sandwich(const MatrixXd& outer, const MatrixXd& inner) {
  return product(product(outer, inner), outer.transpose());
}

Cholesky::Cholesky(MatrixXd matrix)
    : lower_(std::move(matrix)),
      is_positive_definite_(Eigen::LLT<Eigen::Ref<MatrixXd>>(lower_).info() == Eigen::Success &&
                            lower_.diagonal().allFinite()) {}

double Cholesky::log_determinant() const { return 2 * lower_.diagonal().array().log().sum(); }

VectorXd Cholesky::solve(VectorXd right) const {
  solve_in_place(lower_, right);
  return right;
}

MatrixXd Cholesky::solve(MatrixXd right) const {
  solve_in_place(lower_, right);
  return right;
}

/// A corner of the inverse needs only that corner of the factor, which saves two thirds of the
/// work.
MatrixXd Cholesky::inverse(const Context& context) const {
  constexpr std::size_t columns_at_once = 96;
  const Index size = lower_.rows();
  MatrixXd inverse(size, size);
  const auto fill = [&](std::size_t begin, std::size_t end) {
    const auto first = static_cast<Index>(begin);
    MatrixXd columns = MatrixXd::Identity(size - first, static_cast<Index>(end - begin));
    solve_in_place(lower_.bottomRightCorner(size - first, size - first), columns);
    inverse.block(first, first, columns.rows(), columns.cols()) = columns;
    inverse.block(first, first, columns.cols(), columns.rows()) = columns.transpose();
  };
  const auto count = static_cast<std::size_t>(size);
  count <= columns_at_once ? fill(0, count) : context.parallel_chunks(count, columns_at_once, fill);
  return inverse;
}

IndependentColumns::IndependentColumns(const MatrixXd& gram)
    : root(MatrixXd::Zero(gram.rows(), gram.rows())) {
  constexpr double unexplained = 1e-11;
  for (Index j = 0; j < gram.rows(); ++j) {
    const Index count = std::ssize(kept);
    const Index below = gram.rows() - j;
    const VectorXd along = root.row(j).head(count);
    if (!(gram(j, j) - along.squaredNorm() > unexplained * gram(j, j))) continue;
    const VectorXd rest = gram.col(j).tail(below) - root.bottomLeftCorner(below, count) * along;
    root.col(count).tail(below) = rest / std::sqrt(rest[0]);
    kept.push_back(j);
  }
  root.conservativeResize(Eigen::NoChange, std::ssize(kept));
}

VectorXd IndependentColumns::recipe(Index column) const {
  VectorXd weights = root.row(column);
  for (Index k = weights.size() - 1; k >= 0; --k) {
    const Index row = kept[static_cast<std::size_t>(k)];
    weights[k] /= root(row, k);
    weights.head(k) -= weights[k] * root.row(row).head(k).transpose();
  }
  return weights;
}

}  // namespace ordkit::linear

// A smaller formula, as a hypothesis about the larger one's slopes.
#include "ordkit/linear/hypotheses.hpp"
#include "ordkit/wording.hpp"

namespace ordkit::linear {
namespace {

/// Each of the smaller design's inputs as a combination of the larger's: its weights on the
/// location's inputs. The designs have the same rows, and so the same blocks.
MatrixXd location_weights(const Design& large, const Design& small, const Context& context) {
  std::vector<Index> inputs = large.layout.nominal;
  inputs.insert(inputs.end(), large.layout.location.begin(), large.layout.location.end());
  const std::vector<Index>& wanted = small.layout.location;
  const auto add = [&](const Block& block, MatrixXd& total) {
    const Block& same_rows = small.blocks[block.number];
    for (Index j = 0; j < total.cols(); ++j) {
      block.add_dots(inputs, block.weights * same_rows.x.col(wanted[j]).array(), &total(0, j));
    }
  };
  const MatrixXd zero = MatrixXd::Zero(std::ssize(inputs), std::ssize(wanted));
  const MatrixXd cross = large.sum(zero, zero.size(), context, add);
  const MatrixXd weights = Cholesky(large.gram(inputs, inputs)).solve(cross);
  for (Index j = 0; j < weights.cols(); ++j) {
    const Index input = wanted[j];
    if (weights.col(j).dot(cross.col(j)) < (1 - 1e-8) * small.gram(input, input)) {
      throw Error("against must be nested in formula, whose terms cannot make ",
                  small.label(input).name);
    }
  }
  return weights.bottomRows(std::ssize(large.layout.location));
}

/// Its dot stands for the columns that `large` uses, and it lacks the slopes held at 0 there.
Design design_within(const Design& large, const std::string& formula, const Context& context) {
  std::vector<std::size_t> unused;
  for (std::size_t j = 0; j < large.data().columns(); ++j) {
    if (!large.terms.inputs.uses(j)) unused.push_back(j);
  }
  Design small(large.observed,
               {.location = parse_formula("against", formula, large.data(), unused)}, large.rows,
               Coding::exact, context);
  for (Index input = 0; input < large.gram.rows(); ++input) {
    if (large.label(input).direction == 0 || !large.layout.parameters_of(input).empty()) continue;
    std::erase_if(small.layout.location,
                  [&](Index own) { return small.label(own).name == large.label(input).name; });
  }
  return small;
}

}  // namespace

Hypothesis nested_hypothesis(const Fit& fit, const std::string& smaller, const Context& context) {
  const Design& large = fit.design;
  const Design small = design_within(large, smaller, context);
  const MatrixXd weights = location_weights(large, small, context);

  // Gram-Schmidt on the smaller model's directions and then on the axes leaves what it lacks.
  const Index count = weights.rows();
  MatrixXd directions(count, weights.cols() + count);
  directions.leftCols(weights.cols()) = (weights.array().abs() > 1e-7).select(weights, 0);
  directions.rightCols(count).setIdentity();
  const IndependentColumns basis(product(directions.transpose(), directions));
  const auto lacking =
      std::ranges::count_if(basis.kept, [&](Index j) { return j >= weights.cols(); });
  if (lacking == 0) throw Error("against must leave out some of the terms of formula");
  MatrixXd contrast = MatrixXd::Zero(lacking, fit.point().size());
  contrast.middleCols(large.layout.location_start(), count) =
      basis.root.bottomRightCorner(count, lacking).transpose();
  return {concat("against ", smaller), contrast};
}

}  // namespace ordkit::linear

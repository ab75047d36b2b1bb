#include "design_matrix.hpp"

#include <cmath>

#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit::logit {

DesignMatrix::DesignMatrix(const Dataset& data, const EncodedRows& rows, const Context& context)
    : present(present_levels(data)), level_weights(gather(ordkit::level_weights(data), present)) {
  choose_inputs(rows);
  fill_blocks(data, rows, context);
  drop_collinear(context);
}

void DesignMatrix::choose_inputs(const EncodedRows& rows) {
  for (InputInfo& input : rows.describe()) {
    const Moments& column = rows.moments(input.column);
    if (input.type == InputInfo::Type::reference) {
      references.push_back(input.name);
    } else if (input.factor != 0) {
      inputs.push_back(std::move(input));
    } else if (column.missing_weight == 0 || column.weight == 0) {  // Else its flag stands for it.
      omissions.push_back({input.type, concat(input.name, " is constant, and is left out")});
    }
  }
}

void DesignMatrix::fill_blocks(const Dataset& data, const EncodedRows& rows,
                               const Context& context) {
  std::vector<std::vector<std::size_t>> by_rank(data.levels());
  for (std::size_t i = 0; i < data.rows(); ++i) by_rank[data.rank(i)].push_back(i);
  std::vector<std::span<const std::size_t>> members;
  for (std::size_t level = 0; level < present.size(); ++level) {
    for (std::span rest(by_rank[present[level]]); !rest.empty();
         rest = rest.subspan(members.back().size())) {
      members.emplace_back(rest.first(std::min<std::size_t>(rest.size(), block_rows)));
      blocks.push_back({.level = static_cast<Index>(level)});
    }
  }
  context.parallel_for(blocks.size(), [&](std::size_t b) {
    Block& block = blocks[b];
    const std::span<const std::size_t> held = members[b];
    block.x.resize(static_cast<Index>(simd::round_up(held.size(), row_lanes)), width());
    block.weights.resize(block.x.rows());
    std::vector<double> encoded(rows.encoder().width());
    for (Index i = 0; i < block.x.rows(); ++i) {
      const std::size_t row = held[std::min(static_cast<std::size_t>(i), held.size() - 1)];
      rows.write(row, encoded.data());
      Index j = 0;
      for (const InputInfo& input : inputs) block.x(i, j++) = encoded[input.input];
      block.weights[i] = i < std::ssize(held) ? data.weight(row) : 0;
    }
  });
}

/// A Cholesky factorisation of the correlations, in column order, that skips a column when the
/// earlier ones explain all of it.
void DesignMatrix::drop_collinear(const Context& context) {
  constexpr double unexplained = 1e-11;
  const MatrixXd gram =
      sum(MatrixXd::Zero(width(), width()).eval(), 1, context,
          [](const Block& block, MatrixXd& total) { add_gram(block.x, block.weights, total); });
  MatrixXd factor = MatrixXd::Zero(width(), width());
  std::vector<Index> kept;
  std::vector<InputInfo> kept_inputs;
  for (Index j = 0; j < width(); ++j) {
    const auto count = std::ssize(kept);
    const auto upper = factor.topLeftCorner(count, count).triangularView<Eigen::Upper>();
    const VectorXd along = upper.transpose().solve(VectorXd(gram(j, kept).transpose()));
    const double rest = gram(j, j) - along.squaredNorm();
    const InputInfo& input = inputs[static_cast<std::size_t>(j)];
    if (rest > unexplained * gram(j, j)) {
      factor.col(count).head(count) = along;
      factor(count, count) = std::sqrt(rest);
      kept.push_back(j);
      kept_inputs.push_back(input);
      continue;
    }
    const VectorXd mix = upper.solve(along);
    std::vector<std::string> parts;
    for (Index k = 0; k < count; ++k) {
      if (std::abs(mix[k]) > 1e-5) {
        parts.push_back(kept_inputs[static_cast<std::size_t>(k)].name);
      }
    }
    const std::string why = parts.empty() ? " is constant"
                                          : concat(" is a linear combination of ",
                                                   join(parts, parts.size() == 2 ? " and " : ", "));
    omissions.push_back({input.type, concat(input.name, why, ", and is left out")});
  }
  if (kept_inputs.size() == inputs.size()) return;
  inputs = std::move(kept_inputs);
  for (Block& block : blocks) block.x = MatrixXd(block.x(Eigen::indexing::all, kept));
}

}  // namespace ordkit::logit

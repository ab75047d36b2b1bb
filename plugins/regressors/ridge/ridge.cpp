// Ridge regression on `Encoding::linear` inputs: minimises sum w (v - b - x.beta)^2 + l2 |beta|^2.
// Hoerl and Kennard (1970).
#include "ordkit/simd/simd.hpp"  // Before Eigen: it brings in the intrinsics without false warnings.

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

double mean_target(const Dataset& data) {
  double sum = 0;
  for (std::size_t i = 0; i < data.rows(); ++i) sum += data.weight(i) * data.target(i);
  return sum / total_weight(data);
}

struct Line {
  double intercept = 0;
  std::vector<double> slopes{};
  std::vector<double> deviations{};  ///< Of the inputs.
};

std::vector<int> signs_of(const Dataset& data, const EncodedRows& rows) {
  std::vector<int> signs(rows.encoder().width());
  for (const InputInfo& input : rows.describe()) {
    if (input.type == InputInfo::Type::number) signs[input.input] = data.direction(input.column);
  }
  return signs;
}

Eigen::VectorXd solve_with_signs(const Eigen::MatrixXd& gram, const Eigen::VectorXd& moments,
                                 const std::vector<int>& signs) {
  Eigen::VectorXd beta;
  slopes_held_at_zero(signs, [&](const std::vector<bool>& is_held) {
    std::vector<Eigen::Index> indices;
    for (Eigen::Index j = 0; j < moments.size(); ++j) {
      if (!is_held[j]) indices.push_back(j);
    }
    const std::span<const Eigen::Index> free = indices;
    const Eigen::VectorXd estimates =
        Eigen::MatrixXd(gram(free, free)).ldlt().solve(Eigen::VectorXd(moments(free)));
    beta.setZero(moments.size());
    beta(free) = estimates;
    Eigen::VectorXd values = moments - gram * beta;
    values(free) = estimates;
    return std::vector<double>(values.begin(), values.end());
  });
  return beta;
}

/// Solves the normal equations, which are built a block of rows at a time.
Line solve(const Dataset& data, const EncodedRows& rows, double l2, const Context& context) {
  constexpr std::size_t block_rows = 256;
  const auto width = static_cast<Eigen::Index>(rows.encoder().width());
  const double mean = mean_target(data);
  const double total = total_weight(data);
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(width, width);
  Eigen::VectorXd moments = Eigen::VectorXd::Zero(width);
  Eigen::VectorXd centre = Eigen::VectorXd::Zero(width);
  Eigen::MatrixXd block(width, block_rows);
  for (std::size_t first = 0; first < data.rows() && width > 0; first += block_rows) {
    const std::size_t count = std::min(block_rows, data.rows() - first);
    for (std::size_t i = first; i < first + count; ++i) {
      auto x = block.col(static_cast<Eigen::Index>(i - first));
      rows.write(i, x.data());
      moments += data.weight(i) * (data.target(i) - mean) * x;
      centre += data.weight(i) * x;
      if (!data.weights.empty()) x *= std::sqrt(data.weight(i));
    }
    gram.selfadjointView<Eigen::Lower>().rankUpdate(
        block.leftCols(static_cast<Eigen::Index>(count)));
    context.advance(static_cast<double>(count) / static_cast<double>(data.rows()));
  }
  // Categories' means are centred only roughly.
  centre /= total;
  gram -= total * centre * centre.transpose();
  const Eigen::VectorXd deviations = (gram.diagonal() / total).cwiseAbs().cwiseSqrt();
  // With no penalty at all, collinear columns would leave the system singular.
  gram.diagonal().array() += std::max(l2, 1e-12 * total);
  const Eigen::VectorXd beta =
      solve_with_signs(gram.selfadjointView<Eigen::Lower>(), moments, signs_of(data, rows));
  return {.intercept = mean - beta.dot(centre),
          .slopes = {beta.begin(), beta.end()},
          .deviations = {deviations.begin(), deviations.end()}};
}

class Ridge final : public InPlaceRegressor {
public:
  static constexpr About about{.name = "ridge",
                               .summary = "Linear least squares with an L2 penalty",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true,
                               .state_version = 2};

  struct Options {
    double l2 = 1;

    void declare(Parameters& parameters) {
      parameters.real("l2", l2, "Penalty on the coefficients of the z-scored columns")
          .range(0, 1e12)
          .tune_log(1e-3, 1e3);
    }
  };

  Ridge(const Options& options, const Dataset& data, const Context& context) {
    const EncodedRows rows(data, Encoding::linear);
    const Line line = solve(data, rows, options.l2, context);
    encoder_ = rows.encoder();
    intercept_ = line.intercept;
    beta_ = line.slopes;

    std::vector<Report::Row> coefficients;
    double at_zero = intercept_;
    for (const InputInfo& input : rows.describe()) {
      const double slope = beta_[input.input];
      at_zero -= slope * input.factor * input.origin;
      coefficients.push_back(
          {input.name, slope * input.factor, slope * line.deviations[input.input]});
    }
    report_.scalar("intercept", at_zero)
        .table("coefficients", {"column", "estimate", "per standard deviation"}, coefficients);
  }

  Ridge(Reader& in, const Context& /*context*/)
      : encoder_(in), intercept_(in.read<double>()), beta_(in.vector<double>(encoder_.width())) {}

  void save(Writer& out) const override { out.write(encoder_, intercept_, beta_); }

  void predict_into(MatrixView features, std::span<double> scores,
                    const Context& context) const override {
    context.parallel_chunks(scores.size(), 512, [&](std::size_t begin, std::size_t end) {
      ScratchVector<double> x(beta_.size());
      for (std::size_t i = begin; i < end; ++i) {
        encoder_.write(features.row(i), x.data());
        scores[i] = std::transform_reduce(x.begin(), x.end(), beta_.begin(), intercept_);
      }
    });
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  Encoder encoder_;
  double intercept_ = 0;
  std::vector<double> beta_;
  Report report_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Ridge)

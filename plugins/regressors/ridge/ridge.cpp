// Ridge regression on z-scored columns: minimises sum w (v - b - x.beta)^2 + l2 |beta|^2.
// Hoerl and Kennard (1970).
#include <Eigen/Cholesky>
#include <cmath>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

double mean_target(const Dataset& data) {
  double sum = 0;
  for (std::size_t i = 0; i < data.rows(); ++i) sum += data.weight(i) * data.target(i);
  return sum / total_weight(data);
}

/// Solves the normal equations, which are built a block of rows at a time.
std::vector<double> solve(const Dataset& data, const Scaler& scaler, double intercept, double l2,
                          const Context& context) {
  constexpr std::size_t block_rows = 256;
  const auto columns = static_cast<Eigen::Index>(data.columns());
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(columns, columns);
  Eigen::VectorXd moments = Eigen::VectorXd::Zero(columns);
  Eigen::MatrixXd block(columns, block_rows);
  for (std::size_t first = 0; first < data.rows(); first += block_rows) {
    const std::size_t count = std::min(block_rows, data.rows() - first);
    for (std::size_t i = first; i < first + count; ++i) {
      auto x = block.col(static_cast<Eigen::Index>(i - first));
      scaler.apply(data.features.row(i), x.data());
      moments += data.weight(i) * (data.target(i) - intercept) * x;
      x *= std::sqrt(data.weight(i));
    }
    gram.selfadjointView<Eigen::Lower>().rankUpdate(
        block.leftCols(static_cast<Eigen::Index>(count)));
    context.advance(static_cast<double>(count) / static_cast<double>(data.rows()));
  }
  // With no penalty at all, collinear columns would leave the system singular.
  gram.diagonal().array() += std::max(l2, 1e-12 * total_weight(data));
  const Eigen::VectorXd beta = gram.ldlt().solve(moments);
  return {beta.begin(), beta.end()};
}

class Ridge final : public Regressor {
public:
  static constexpr About about{
      .name = "ridge", .summary = "Linear least squares with an L2 penalty", .takes_weights = true};

  struct Options {
    double l2 = 1;

    void declare(Parameters& parameters) {
      parameters.real("l2", l2, "Penalty on the coefficients of the z-scored columns")
          .range(0, 1e12)
          .tune_log(1e-3, 1e3);
    }
  };

  Ridge(const Options& options, const Dataset& data, const Context& context)
      : scaler_(data),
        intercept_(mean_target(data)),
        beta_(solve(data, scaler_, intercept_, options.l2, context)) {
    std::vector<Report::Row> rows;
    double at_zero = intercept_;
    for (std::size_t j = 0; j < beta_.size(); ++j) {
      const double per_unit = beta_[j] * scaler_.columns()[j].factor;
      at_zero -= per_unit * scaler_.columns()[j].origin;
      rows.push_back({data.column_name(j), per_unit, beta_[j]});
    }
    report_.scalar("intercept", at_zero)
        .table("coefficients", {"column", "estimate", "per standard deviation"}, rows);
  }

  Ridge(Reader& in, const Context& /*context*/)
      : scaler_(in), intercept_(in.read<double>()), beta_(in.vector<double>(in.columns())) {}

  void save(Writer& out) const override { out.write(scaler_, intercept_, beta_); }

  [[nodiscard]] std::vector<double> predict(MatrixView features,
                                            const Context& /*context*/) const override {
    std::vector<double> scores(features.rows(), intercept_);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      for (std::size_t j = 0; j < beta_.size(); ++j) {
        scores[i] += beta_[j] * scaler_.apply(j, features(i, j));
      }
    }
    return scores;
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  Scaler scaler_;
  double intercept_;
  std::vector<double> beta_;
  Report report_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Ridge)

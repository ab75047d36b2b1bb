// Gradient boosting with squared error (Friedman, 2001), stopped early.
#include <cmath>

#include "ordkit/boosting/booster.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::boosting {
namespace {

/// A score is in steps from the mean level, so that the penalties mean the same on any scale.
struct Units {
  double mean;
  double step;

  static Units of(const Dataset& data) {
    const std::vector<double> weights = level_weights(data);
    const auto levels = data.level_values;
    return {std::inner_product(weights.begin(), weights.end(), levels.begin(), 0.0) /
                total_weight(data),
            (levels.back() - levels.front()) / static_cast<double>(levels.size() - 1)};
  }

  [[nodiscard]] double level(double score) const { return mean + step * score; }
};

class SquaredError final : public Objective {
public:
  explicit SquaredError(Units units) : units_(units) {}

  void differentiate(const Dataset& rows, std::span<const float> scores, std::span<float> gradient,
                     std::span<float> curvature) override {
    for (std::size_t i = 0; i < scores.size(); ++i) {
      gradient[i] = static_cast<float>((units_.level(scores[i]) - rows.target(i)) / units_.step);
    }
    std::ranges::fill(curvature, 1.0F);
  }

  [[nodiscard]] double error(const Dataset& rows, std::span<const float> scores) const override {
    double sum = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      sum += rows.weight(i) * std::pow(units_.level(scores[i]) - rows.target(i), 2);
    }
    return std::sqrt(sum / total_weight(rows));
  }

  [[nodiscard]] const char* error_name() const override { return "RMSE"; }

private:
  Units units_;
};

class Boost final : public Regressor {
public:
  static constexpr About about{.name = "boost",
                               .summary = "XGBoost with squared error and early stopping",
                               .example = "boost(rounds=100)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .state_version = 2};
  using Options = BoostOptions;

  Boost(const Options& options, const Dataset& data, const Context& context)
      : units_(Units::of(data)), trees_(fit(options, data, context)) {}
  Boost(Reader& in, const Context& /*context*/) : units_(in.read<Units>()), trees_(in) {}

  void save(Writer& out) const override { out.write(units_, trees_); }

  [[nodiscard]] std::vector<double> predict(MatrixView features,
                                            const Context& context) const override {
    std::vector<double> scores = trees_.predict(features, context);
    for (double& score : scores) score = units_.level(score);
    return scores;
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  Ensemble fit(const Options& options, const Dataset& data, const Context& context) {
    SquaredError objective(units_);
    return boost(objective, options, data, context, report_);
  }

  Report report_;
  Units units_;
  Ensemble trees_;
};

}  // namespace
}  // namespace ordkit::boosting

ORDKIT_EXPORT(ordkit::boosting::Boost)

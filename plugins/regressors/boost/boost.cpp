// Gradient boosting with squared error (Friedman, 2001), stopped early.
#include <cmath>

#include "ordkit/trees.hpp"

namespace ordkit::trees {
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
  SquaredError(Units units, const Dataset& data) : step_(units.step) {
    for (const double level : data.level_values) {
      targets_.push_back(static_cast<float>((level - units.mean) / step_));
    }
  }

  void differentiate(const Batch& rows, std::span<float> gradients,
                     std::span<float> curvatures) override {
    for (std::size_t i = 0; i < rows.size(); i += simd::lanes) {
      simd::store(&gradients[i], misses(rows, i));
    }
    std::ranges::fill(curvatures, 1.0F);
  }

  [[nodiscard]] double total_error(const Batch& rows) const override {
    simd::Floats sum{};
    for (std::size_t i = 0; i < rows.size(); i += simd::lanes) {
      const simd::Floats miss = misses(rows, i);
      sum += simd::load(&rows.weights[i]) * miss * miss;
    }
    return simd::sum(sum);
  }
  [[nodiscard]] double error_from_mean(double mean) const override {
    return step_ * std::sqrt(mean);
  }
  [[nodiscard]] const char* error_name() const override { return "RMSE"; }

private:
  [[nodiscard]] simd::Floats misses(const Batch& rows, std::size_t first) const {
    simd::Floats targets{};
    for (std::size_t lane = 0; lane < simd::lanes; ++lane) {
      targets[lane] = targets_[rows.ranks[first + lane]];
    }
    return simd::load(&rows.scores[first]) - targets;
  }

  double step_;
  std::vector<float> targets_;
};

class Boost final : public InPlaceRegressor {
public:
  static constexpr About about{.name = "boost",
                               .summary = "Boosted trees with squared error and early stopping",
                               .example = "boost(rounds=100)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true,
                               .state_version = 2};

  struct Options : BoostOptions {
    void declare(Parameters& parameters) {
      BoostOptions::declare(parameters);
      declare_bins(parameters);
    }
  };

  Boost(const Options& options, const Dataset& data, const Context& context)
      : units_(Units::of(data)), trees_(fit(options, data, context)) {}
  Boost(Reader& in, const Context& /*context*/) : units_(in.read<Units>()), trees_(in) {
    Reader::require(std::isfinite(units_.level(1)), "the units");
  }

  void save(Writer& out) const override { out.write(units_, trees_); }

  void predict_into(MatrixView features, std::span<double> scores,
                    const Context& context) const override {
    trees_.predict(features, context, [&](std::size_t row, std::span<const double> sums) {
      scores[row] = units_.level(sums[0]);
    });
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  Ensemble fit(const Options& options, const Dataset& data, const Context& context) {
    SquaredError objective(units_, data);
    return boost(objective, options, data, context, report_);
  }

  Report report_;
  Units units_;
  Ensemble trees_;
};

}  // namespace
}  // namespace ordkit::trees

ORDKIT_EXPORT(ordkit::trees::Boost)

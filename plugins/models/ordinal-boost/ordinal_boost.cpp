// Boosting of one latent score s, with P(y > k) = sigmoid(s + b_k) and the all-thresholds loss of
// Rennie and Srebro (2005): the sum over k of the cross-entropy with 1[y > k]. The biases are
// refitted after each round, and training stops early on the ranked probability score.
#include <cmath>
#include <functional>

#include "ordkit/boosting/booster.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::boosting {
namespace {

/// sigmoid(s + b_k) for every k, at the cost of one exponential for each row.
class Exceedance {
public:
  explicit Exceedance(std::span<const double> biases) : q_(biases.size()) {
    for (const double bias : biases) odds_.push_back(bounded_exp(-bias));
  }

  std::span<const double> at(double score) {
    const double against = bounded_exp(-score);
    for (std::size_t k = 0; k < q_.size(); ++k) q_[k] = 1 / (1 + against * odds_[k]);
    return q_;
  }

private:
  static double bounded_exp(double x) { return std::exp(std::clamp(x, -700.0, 700.0)); }

  std::vector<double> odds_, q_;
};

class AllThresholds final : public Objective {
public:
  /// Starts at the training distribution, with half a row added to each side.
  explicit AllThresholds(const Dataset& data) {
    const double total = total_weight(data);
    const double half_row = total / static_cast<double>(2 * data.rows());
    double below = 0;
    for (const double weight : level_weights(data)) {
      below += weight;
      biases_.push_back(std::log((std::max(total - below, 0.0) + half_row) / (below + half_row)));
    }
    biases_.pop_back();
  }

  void differentiate(const Dataset& rows, std::span<const float> scores, std::span<float> gradient,
                     std::span<float> curvature) override {
    Exceedance exceedance(biases_);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      double sum = 0;
      double variance = 0;
      for (const double q : exceedance.at(scores[i])) {
        sum += q;
        variance += q * (1 - q);
      }
      gradient[i] = static_cast<float>(sum - rows.ranks[i]);  // The indicators add up to the rank.
      curvature[i] = static_cast<float>(std::max(variance, 1e-6));
    }
  }

  /// One damped Newton step for each bias.
  void refit(const Dataset& rows, std::span<const float> scores) override {
    Exceedance exceedance(biases_);
    std::vector<double> slope(biases_.size());
    std::vector<double> curvature(biases_.size(),
                                  total_weight(rows) / static_cast<double>(rows.rows()));
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const auto q = exceedance.at(scores[i]);
      const double weight = rows.weight(i);
      for (std::size_t k = 0; k < q.size(); ++k) {
        slope[k] += weight * q[k];
        curvature[k] += weight * q[k] * (1 - q[k]);
      }
      for (std::size_t k = 0; k < rows.rank(i); ++k) slope[k] -= weight;
    }
    for (std::size_t k = 0; k < biases_.size(); ++k) {
      biases_[k] -= std::clamp(slope[k] / curvature[k], -1.0, 1.0);
    }
    std::ranges::sort(biases_, std::greater{});
  }

  [[nodiscard]] double error(const Dataset& rows, std::span<const float> scores) const override {
    Exceedance exceedance(biases_);
    std::vector<double> p(rows.levels());
    double sum = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      probabilities_from_exceedance(exceedance.at(scores[i]), p);
      sum += rows.weight(i) * ranked_probability_score(p, rows.rank(i));
    }
    return sum / total_weight(rows);
  }

  [[nodiscard]] const char* error_name() const override { return "ranked probability score"; }
  void keep() override { kept_ = biases_; }
  [[nodiscard]] const std::vector<double>& best_biases() const { return kept_; }

private:
  std::vector<double> biases_, kept_;
};

class OrdinalBoost final : public OrdinalModel {
public:
  static constexpr About about{
      .name = "ordinal-boost",
      .summary = "XGBoost on one latent score, with a bias for each threshold",
      .example = "ordinal-boost(rounds=100)",
      .takes_weights = true,
      .takes_categories = true,
      .state_version = 2};

  struct Options : BoostOptions {
    DecisionRule decision = DecisionRule::cost;

    void declare(Parameters& parameters) {
      BoostOptions::declare(parameters);
      declare_decision(parameters, decision);
    }
  };

  OrdinalBoost(const Options& options, const Dataset& data, const Context& context)
      : OrdinalBoost(AllThresholds(data), options, data, context) {}

  OrdinalBoost(Reader& in, const Context& /*context*/)
      : decision_(in), trees_(in), biases_(in.vector<double>(in.levels() - 1)) {}

  void save(Writer& out) const override { out.write(decision_, trees_, biases_); }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  [[nodiscard]] Prediction predict(MatrixView features, const Context& context) const override {
    const std::vector<double> scores = trees_.predict(features, context);
    Exceedance exceedance(biases_);
    Matrix probabilities(scores.size(), biases_.size() + 1);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      probabilities_from_exceedance(exceedance.at(scores[i]), probabilities.row(i));
    }
    return decision_.decide(std::move(probabilities));
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  OrdinalBoost(AllThresholds objective, const Options& options, const Dataset& data,
               const Context& context)
      : decision_(options.decision, data),
        trees_(boost(objective, options, data, context, report_)),
        biases_(objective.best_biases()) {}

  Report report_;
  Decision decision_;
  Ensemble trees_;
  std::vector<double> biases_;
};

}  // namespace
}  // namespace ordkit::boosting

ORDKIT_EXPORT(ordkit::boosting::OrdinalBoost)

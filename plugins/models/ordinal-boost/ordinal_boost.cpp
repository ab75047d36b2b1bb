// Boosting of the tasks y > k, each with the probability sigmoid(s + b_k) and its cross-entropy.
//
// With shared leaves, one score s serves all the tasks: the all-thresholds loss of Rennie and
// Srebro (2005). With vector leaves, each task has a score of its own, or of many, each run of
// neighbours has.
#include <cmath>
#include <functional>

#include "ordkit/sdk.hpp"
#include "ordkit/simd/functions.hpp"
#include "ordkit/trees/booster.hpp"

namespace ordkit::trees {
namespace {

using simd::Floats;

enum class Leaves : std::uint8_t { shared, vector };

/// Which score serves each task, and its bias.
struct Readout {
  [[nodiscard]] std::size_t first_task(std::size_t output) const {
    return (output * biases.size() + outputs - 1) / outputs;
  }

  std::size_t outputs = 1;
  std::vector<double> biases{};
};

class AllThresholds final : public Objective {
public:
  /// Starts at the training distribution, with half a row added to each side.
  AllThresholds(Leaves leaves, const Dataset& data)
      : readout_{leaves == Leaves::shared ? 1 : std::min(data.levels() - 1, max_outputs)} {
    const double total = total_weight(data);
    const double half_row = total / static_cast<double>(2 * data.rows());
    double below = 0;
    for (const double weight : level_weights(data)) {
      below += weight;
      readout_.biases.push_back(
          std::log((std::max(total - below, 0.0) + half_row) / (below + half_row)));
    }
    readout_.biases.pop_back();
    set_odds();
  }

  [[nodiscard]] std::size_t outputs() const override { return readout_.outputs; }
  void start(std::size_t batches) override {
    by_bias_.assign(batches, std::vector<Slope>(odds_.size()));
  }

  void differentiate(const Batch& rows, std::span<float> gradients,
                     std::span<float> curvatures) override {
    std::ranges::fill(gradients, 0.0F);
    std::ranges::fill(curvatures, 1e-6F);
    for_tasks(rows, [&](Rank task, std::size_t output, const float* against) {
      Floats slope{};
      Floats bend{};
      for (std::size_t i = 0; i < rows.size(); i += simd::lanes) {
        const simd::Ints ranks = simd::load(&rows.ranks[i]);
        const Floats q = 1 / (1 + simd::load(against + i) * odds_[task]);
        const Floats gradient = ranks > task ? q - 1 : q;
        const Floats curvature = q * (1 - q);
        const std::size_t at = output * rows.size() + i;
        simd::store(&gradients[at], simd::load(&gradients[at]) + gradient);
        simd::store(&curvatures[at], simd::load(&curvatures[at]) + curvature);
        slope += gradient * simd::load(&rows.weights[i]);
        bend += curvature * simd::load(&rows.weights[i]);
      }
      by_bias_[rows.number][task] = {simd::sum(slope), simd::sum(bend)};
    });
  }

  /// One damped Newton step for each bias.
  void end_round() override {
    for (std::size_t k = 0; k < odds_.size(); ++k) {
      Slope total{.curvature = 1};
      for (const std::vector<Slope>& batch : by_bias_) {
        total.gradient += batch[k].gradient;
        total.curvature += batch[k].curvature;
      }
      readout_.biases[k] -= std::clamp(total.gradient / total.curvature, -1.0, 1.0) / 2;
    }
    set_odds();
  }

  [[nodiscard]] double total_error(const Batch& rows) const override {
    Floats sum{};
    for_tasks(rows, [&](Rank task, std::size_t /*output*/, const float* against) {
      for (std::size_t i = 0; i < rows.size(); i += simd::lanes) {
        const Floats q = 1 / (1 + simd::load(against + i) * odds_[task]);
        const Floats miss = simd::load(&rows.ranks[i]) > task ? q - 1 : q;
        sum += miss * miss * simd::load(&rows.weights[i]);
      }
    });
    return simd::sum(sum) / static_cast<double>(odds_.size());
  }

  [[nodiscard]] const char* error_name() const override { return "ranked probability score"; }
  void keep() override { kept_ = readout_; }
  [[nodiscard]] const Readout& best_readout() const { return kept_; }

private:
  struct Slope {
    double gradient = 0;
    double curvature = 0;
  };

  /// Calls `visit(task, output, e^-s)`, at the cost of one exponential for each score.
  template <class Visit>
  void for_tasks(const Batch& rows, const Visit& visit) const {
    std::array<float, Batch::most_rows> against;  // NOLINT(*-member-init): filled for each output
    for (std::size_t output = 0; output < readout_.outputs; ++output) {
      for (std::size_t i = 0; i < rows.size(); i += simd::lanes) {
        simd::store(&against[i], simd::exp(-simd::load(&rows.scores[output * rows.size() + i])));
      }
      for (std::size_t task = readout_.first_task(output); task < readout_.first_task(output + 1);
           ++task) {
        visit(static_cast<Rank>(task), output, against.data());
      }
    }
  }

  void set_odds() {
    odds_.clear();
    for (const double bias : readout_.biases) {
      odds_.push_back(static_cast<float>(std::exp(std::clamp(-bias, -80.0, 80.0))));
    }
  }

  Readout readout_, kept_;
  std::vector<float> odds_;
  std::vector<std::vector<Slope>> by_bias_;  ///< By batch, then task.
};

class OrdinalBoost final : public InPlaceModel {
public:
  static constexpr About about{
      .name = "ordinal-boost",
      .summary = "Boosted trees on one latent score, or on one for each threshold",
      .example = "ordinal-boost(rounds=100)",
      .takes_weights = true,
      .takes_categories = true,
      .keeps_monotone = true,
      .state_version = 2};

  struct Options : BoostOptions {
    DecisionRule decision = DecisionRule::cost;
    Leaves leaves = Leaves::shared;

    void declare(Parameters& parameters) {
      BoostOptions::declare(parameters);
      declare_decision(parameters, decision);
      parameters
          .choice("leaves", leaves, {"shared", "vector"},
                  "One step for all thresholds, or one for each")
          .tune_among({"shared", "vector"});
      declare_bins(parameters);
    }
  };

  OrdinalBoost(const Options& options, const Dataset& data, const Context& context)
      : OrdinalBoost(AllThresholds(options.leaves, data), options, data, context) {}

  OrdinalBoost(Reader& in, const Context& /*context*/)
      : InPlaceModel(in.levels()), decision_(in), trees_(in) {
    readout_.outputs = trees_.outputs();
    readout_.biases = in.vector<double>(in.levels() - 1);
    Reader::require(all_finite(readout_.biases), "the biases");
  }

  void save(Writer& out) const override { out.write(decision_, trees_, readout_.biases); }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    const auto bounded_exp = [](double x) { return std::exp(std::clamp(x, -700.0, 700.0)); };
    ScratchVector<double> odds(levels() - 1);
    for (std::size_t k = 0; k < odds.size(); ++k) odds[k] = bounded_exp(-readout_.biases[k]);
    trees_.predict(features, context, [&](std::size_t row, std::span<const double> scores) {
      const std::span<double> q = out.row(row).first(odds.size());
      for (std::size_t output = 0; output < scores.size(); ++output) {
        const double against = bounded_exp(-scores[output]);
        for (std::size_t k = readout_.first_task(output); k < readout_.first_task(output + 1);
             ++k) {
          q[k] = 1 / (1 + against * odds[k]);
        }
      }
      if (!std::ranges::is_sorted(q, std::greater{}) && all_finite(q)) {
        std::ranges::sort(q, std::greater{});
      }
      probabilities_from_exceedance(q, out.row(row));
    });
    decision_.decide_in_place(out);
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  OrdinalBoost(AllThresholds objective, const Options& options, const Dataset& data,
               const Context& context)
      : InPlaceModel(data.levels()),
        decision_(options.decision, data),
        trees_(boost(objective, options, data, context, report_)),
        readout_(objective.best_readout()) {}

  Report report_;
  Decision decision_;
  Ensemble trees_;
  Readout readout_;
};

}  // namespace
}  // namespace ordkit::trees

ORDKIT_EXPORT(ordkit::trees::OrdinalBoost)

// Boosted trees as an ordinal model, for any loss on a logit for each threshold.
//
// Logit k is a score plus a bias. With shared leaves, one score serves all the thresholds. With
// vector leaves, each has a score of its own, or of many, each run of neighbours has.
//
// `ORDKIT_EXPORT(trees::Model<Method>)` makes a plugin of a class that derives from `Loss` and has:
//
//   static constexpr About about{...};
//   Method(const Options&, const Dataset&);
//   // A row's loss. It sets the first derivative by each logit, and the second or a bound on it.
//   Real loss(const Logits<Real>& z, Real rank, std::span<Real> gradient,
//             std::span<Real> curvature) const;
//   // Writes q_k = P(y > k), which is sorted if it crosses.
//   static void exceedance(const Logits<double>& z, std::span<double> q);
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "ordkit/scratch.hpp"
#include "ordkit/sdk/export.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/probabilities.hpp"
#include "ordkit/simd/gradient_check.hpp"
#include "ordkit/trees/booster.hpp"

namespace ordkit::trees {

using simd::Real;

enum class Leaves : std::uint8_t { shared, vector };

struct LossOptions : BoostOptions {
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

/// Which score serves a threshold, and its bias b. `Number` is float in training.
template <class Number>
struct Task {
  std::size_t output;
  Number bias;
  Number against;  ///< e^-b
};

/// One row's logits, or as `Real`, several rows'.
template <class Value>
class Logits {
public:
  using Number = std::conditional_t<std::is_same_v<Value, Real>, float, double>;

  /// `against` has e^-s for each score s.
  Logits(std::span<const Task<Number>> tasks, const Value* scores, const Value* against)
      : tasks_(tasks), scores_(scores), against_(against) {}

  [[nodiscard]] std::size_t size() const { return tasks_.size(); }
  Value operator[](std::size_t k) const { return scores_[tasks_[k].output] + tasks_[k].bias; }
  // These two need no exponential, and so are many times quicker than working them out.
  /// e^-z_k.
  [[nodiscard]] Value odds_against(std::size_t k) const {
    return against_[tasks_[k].output] * tasks_[k].against;
  }
  [[nodiscard]] Value sigmoid(std::size_t k) const { return 1 / (1 + odds_against(k)); }

private:
  std::span<const Task<Number>> tasks_;
  const Value* scores_;
  const Value* against_;
};

/// What a method need not write itself.
struct Loss {
  using Options = LossOptions;

  /// Writes the biases to start from, which are else 0. `q` is P(y > k) in the training rows.
  static void start(std::span<const double> /*q*/, std::span<double> /*z*/) {}

  /// To stop early on something other than the loss, name it here, and give
  /// `Real error(const Logits<Real>& z, Real rank) const`.
  static constexpr const char* error_name = "loss";
};

template <class Number>
std::vector<Task<Number>> tasks_of(std::span<const double> biases, std::size_t outputs) {
  constexpr double largest_power = sizeof(Number) < sizeof(double) ? 80 : 700;
  std::vector<Task<Number>> tasks;
  for (const double bias : biases) {
    tasks.push_back(
        {tasks.size() * outputs / biases.size(), static_cast<Number>(bias),
         static_cast<Number>(std::exp(std::clamp(-bias, -largest_power, largest_power)))});
  }
  return tasks;
}

/// Gives the trees a method's derivatives, and learns the biases beside them.
template <class Method>
class LogitObjective final : public Objective {
public:
  LogitObjective(const typename Method::Options& options, const Dataset& data)
      : method_(options, data),
        outputs_(options.leaves == Leaves::shared ? 1 : std::min(data.levels() - 1, max_outputs)),
        biases_(data.levels() - 1) {
    method_.start(prior_exceedance(data), biases_);
    tasks_ = tasks_of<float>(biases_, outputs_);
  }

  [[nodiscard]] std::size_t outputs() const override { return outputs_; }
  [[nodiscard]] const std::vector<double>& best_biases() const { return kept_; }

  void check_gradient(const Dataset& data, const Context& context, Report& report) const {
    const auto apart = tasks_of<float>(std::vector<double>(tasks_.size()), tasks_.size());
    Real least = 0;
    Real most = 0;
    const auto loss = [&](std::span<const Real> z, Real rank, std::span<Real> gradient) {
      std::vector<Real> against(z.size());
      std::vector<Real> curvature(z.size());
      for (std::size_t k = 0; k < z.size(); ++k) against[k] = exp(-z[k]);
      const Real value = method_.loss({apart, z.data(), against.data()}, rank, gradient, curvature);
      for (const Real each : curvature) {
        least = min(least, each);
        most = max(most, each);
      }
      return value;
    };
    simd::check_gradient(loss, tasks_.size(), data, context, report);
    if (!data.trial && (simd::sum(least.lanes()) < -1e-4F || simd::sum(most.lanes()) == 0)) {
      context.warn(
          "the curvature is not positive, so the trees' steps will be far too long; give the "
          "second derivative's size, or a bound on it");
    }
  }

  void start(std::size_t batches) override {
    by_bias_.assign(batches, std::vector<Slope>(tasks_.size()));
  }

  void differentiate(const Batch& rows, std::span<float> gradients,
                     std::span<float> curvatures) override {
    const std::size_t count = tasks_.size();
    ScratchVector<Real> room(4 * count);
    Real* const gradient = room.data();
    Real* const curvature = gradient + count;
    Real* const slope = curvature + count;
    Real* const bend = slope + count;
    each_vector(rows, [&](std::size_t i, const Logits<Real>& z, Real rank, Real weight) {
      static_cast<void>(method_.loss(z, rank, {gradient, count}, {curvature, count}));
      for (std::size_t output = 0, k = 0; output < outputs_; ++output) {
        Real first;
        Real second = 1e-6F;
        for (const std::size_t end = ((output + 1) * count + outputs_ - 1) / outputs_; k < end;
             ++k) {
          first += gradient[k];
          second += curvature[k];
          slope[k] += weight * gradient[k];
          bend[k] += weight * curvature[k];
          gradient[k] = curvature[k] = 0;  // A loss may add to them.
        }
        simd::store(&gradients[output * rows.size() + i], first.lanes());
        simd::store(&curvatures[output * rows.size() + i], max(second, 1e-6F).lanes());
      }
    });
    for (std::size_t k = 0; k < count; ++k) {
      by_bias_[rows.number][k] = {simd::sum(slope[k].lanes()), simd::sum(bend[k].lanes())};
    }
  }

  /// One damped Newton step for each bias.
  void end_round() override {
    for (std::size_t k = 0; k < biases_.size(); ++k) {
      Slope total;
      for (const std::vector<Slope>& batch : by_bias_) {
        total.gradient += batch[k].gradient;
        total.curvature += batch[k].curvature;
      }
      biases_[k] -=
          std::clamp(total.gradient / (1 + std::max(total.curvature, 0.0)), -1.0, 1.0) / 2;
    }
    tasks_ = tasks_of<float>(biases_, outputs_);
  }

  [[nodiscard]] double total_error(const Batch& rows) const override {
    ScratchVector<Real> room(2 * tasks_.size());
    const std::span<Real> unused(room.data(), room.size());
    Real sum;
    each_vector(rows, [&](std::size_t /*i*/, const Logits<Real>& z, Real rank, Real weight) {
      if constexpr (requires { method_.error(z, rank); }) {
        sum += weight * method_.error(z, rank);
      } else {
        sum += weight * method_.loss(z, rank, unused.first(z.size()), unused.last(z.size()));
      }
    });
    return simd::sum(sum.lanes());
  }

  [[nodiscard]] const char* error_name() const override { return Method::error_name; }
  void keep() override { kept_ = biases_; }

private:
  struct Slope {
    double gradient = 0;
    double curvature = 0;
  };

  template <class Visit>
  void each_vector(const Batch& rows, const Visit& visit) const {
    std::array<Real, max_outputs> scores;
    std::array<Real, max_outputs> against;
    const Logits<Real> z(tasks_, scores.data(), against.data());
    for (std::size_t i = 0; i < rows.size(); i += simd::lanes) {
      for (std::size_t output = 0; output < outputs_; ++output) {
        scores[output] = Real(simd::load(&rows.scores[output * rows.size() + i]));
        against[output] = exp(-scores[output]);
      }
      visit(i, z, Real(__builtin_convertvector(simd::load(&rows.ranks[i]), simd::Floats)),
            Real(simd::load(&rows.weights[i])));
    }
  }

  Method method_;
  std::size_t outputs_;
  std::vector<double> biases_, kept_;
  std::vector<Task<float>> tasks_;
  std::vector<std::vector<Slope>> by_bias_;  ///< By batch, then task.
};

template <class Method>
class Model final : public InPlaceModel {
public:
  static constexpr About about = with_any_rows(Method::about);
  using Options = typename Method::Options;

  Model(const Options& options, const Dataset& data, const Context& context)
      : Model(LogitObjective<Method>(options, data), options, data, context) {}

  Model(Reader& in, const Context& /*context*/)
      : InPlaceModel(in.levels()),
        decision_(in),
        trees_(in),
        biases_(in.vector<double>(levels() - 1)) {
    Reader::require(all_finite(biases_), "the biases");
  }

  void save(Writer& out) const override { out.write(decision_, trees_, biases_); }
  [[nodiscard]] Report report() const override { return report_; }
  [[nodiscard]] bool has_probabilities() const override { return true; }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    trees_.predict(features, context, [&](std::size_t row, std::span<const double> scores) {
      std::array<double, max_outputs> against{};
      for (std::size_t output = 0; output < scores.size(); ++output) {
        against[output] = std::exp(std::clamp(-scores[output], -700.0, 700.0));
      }
      const std::span<double> q = out.row(row).first(tasks_.size());
      Method::exceedance({tasks_, scores.data(), against.data()}, q);
      sort_exceedance(q);
      probabilities_from_exceedance(q, out.row(row));
      out.ranks[row] = decision_.choose(out.row(row));
    });
  }

private:
  Model(LogitObjective<Method> objective, const Options& options, const Dataset& data,
        const Context& context)
      : InPlaceModel(data.levels()),
        decision_(options.decision, data),
        trees_([&] {
          objective.check_gradient(data, context, report_);
          return boost(objective, options, data, context, report_);
        }()),
        biases_(objective.best_biases()) {}

  Report report_;
  Decision decision_;
  Ensemble trees_;
  std::vector<double> biases_;
  std::vector<Task<double>> tasks_ = tasks_of<double>(biases_, trees_.outputs());
};

}  // namespace ordkit::trees

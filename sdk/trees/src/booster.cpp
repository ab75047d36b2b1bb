#include "ordkit/trees/booster.hpp"

#include <cmath>
#include <numeric>

#include "gradient_grower.hpp"
#include "ordkit/sdk/folds.hpp"
#include "ordkit/sdk/levels.hpp"

namespace ordkit::trees {
namespace {

/// Some rows with their scores, and if they train, their derivatives: one run for each output.
struct Part {
  Part(const Dataset& data, std::span<const std::size_t> rows, std::size_t first_row,
       std::size_t outputs, double weight_scale)
      : first(first_row),
        count(rows.size()),
        ranks(simd::round_up(count)),
        weights(ranks.size()),
        scores(outputs * ranks.size()) {
    for (std::size_t i = 0; i < count; ++i) {
      ranks[i] = data.ranks[rows[i]];
      weights[i] = static_cast<float>(data.weight(rows[i]) * weight_scale);
    }
  }

  [[nodiscard]] Batch batch(std::size_t number) const { return {number, ranks, weights, scores}; }

  std::size_t first;  ///< Among the binned rows.
  std::size_t count;
  std::vector<Rank> ranks;
  simd::Buffer weights, scores, gradients{}, curvatures{};
  /// The most that any output's add up to.
  double gradient_size = 0, curvature_size = 0;
  double error = 0;
};

/// Weighs the values, and gives the largest sum of their sizes in any output, or else infinity.
double weigh(simd::Buffer& values, const simd::Buffer& weights) {
  double largest = 0;
  for (std::size_t first = 0; first < values.size(); first += weights.size()) {
    simd::Floats sum{};
    for (std::size_t i = 0; i < weights.size(); i += simd::lanes) {
      const simd::Floats weighed = simd::load(&values[first + i]) * simd::load(&weights[i]);
      simd::store(&values[first + i], weighed);
      sum += simd::abs(weighed);
    }
    const double size = simd::sum(sum);
    largest = std::isnan(size) ? HUGE_VAL : std::max(largest, size);
  }
  return largest;
}

template <std::size_t Outputs>
class Booster {
public:
  Booster(Objective& objective, const BoostOptions& options, const Dataset& data, const Fold& rows,
          const BinnedRows& table, const Context& context)
      : objective_(objective),
        options_(options),
        context_(context),
        seed_(data.seed),
        has_curve_(data.detailed || !rows.test.empty()),
        grower_(table, rows.train.size(), options, context),
        gradients_(rows.train.size()),
        grown_{.outputs = objective.outputs()} {
    const double weight_scale = static_cast<double>(data.rows()) / total_weight(data);
    std::size_t first_row = 0;
    const auto add_parts = [&](std::span<const std::size_t> side) {
      for (std::size_t first = 0; first < side.size(); first += Batch::most_rows) {
        parts_.emplace_back(data,
                            side.subspan(first, std::min(Batch::most_rows, side.size() - first)),
                            first_row, grown_.outputs, weight_scale);
        first_row += parts_.back().count;
      }
    };
    add_parts(rows.train);
    training_parts_ = parts_.size();
    add_parts(rows.test);
    first_watched_ = rows.test.empty() ? 0 : training_parts_;
    for (const Part& part : std::span(parts_).subspan(first_watched_)) {
      watched_weight_ += std::accumulate(part.weights.begin(), part.weights.end(), 0.0);
    }
    objective.start(training_parts_);
  }

  /// Gives the trees up to the best round, and the error after each.
  BoostedTrees run(std::size_t rounds, std::vector<double>& errors) && {
    const bool stops_early = first_watched_ > 0;
    std::size_t best = 0;
    std::size_t best_values = 0;
    visit_rows();
    for (std::size_t round = 0;
         round < rounds && (!stops_early || round <= best + options_.patience); ++round) {
      const LeafRule rule = round_gradients();
      grower_.grow(gradients_.data(), rule, derive_seed(seed_, round), grown_);
      objective_.end_round();
      errors.push_back(objective_.error_from_mean(visit_rows() / watched_weight_));
      if (round == 0 || !stops_early || errors.back() < errors[best]) {
        best = round;
        best_values = grown_.values.size();
        objective_.keep();
      }
      context_.advance(1 / static_cast<double>(rounds));
    }
    grown_.trees.resize(best + 1);
    grown_.values.resize(best_values);
    return std::move(grown_);
  }

private:
  template <class Visit>
  void for_parts(std::size_t count, const Visit& visit) {
    context_.parallel_chunks(count, Outputs == 1 ? 4 : 2, [&](std::size_t begin, std::size_t end) {
      for (std::size_t p = begin; p < end; ++p) visit(parts_[p], p);
    });
  }

  /// Adds the last tree to the scores, and differentiates there. Gives the watched rows' error.
  double visit_rows() {
    for_parts(parts_.size(), [&](Part& part, std::size_t number) {
      for (std::size_t k = 0; k < grown_.outputs; ++k) {
        float* const scores = &part.scores[k * part.ranks.size()];
        for (std::size_t i = 0; i < part.count; ++i) {
          scores[i] += grower_.steps_of(part.first + i)[k];
        }
      }
      if (has_curve_ && number >= first_watched_) {
        part.error = objective_.total_error(part.batch(number));
      }
      if (number >= training_parts_) return;
      part.gradients.resize(part.scores.size());
      part.curvatures.resize(part.scores.size());
      objective_.differentiate(part.batch(number), part.gradients, part.curvatures);
      part.gradient_size = weigh(part.gradients, part.weights);
      part.curvature_size = weigh(part.curvatures, part.weights);
    });
    return sum_of(&Part::error);
  }

  [[nodiscard]] double sum_of(double Part::* field) const {
    double sum = 0;
    for (const Part& part : parts_) sum += part.*field;
    return sum;
  }

  /// To whole numbers whose sizes add up to 2^30. Rounding adds at most 1 for each of at most 2^29
  /// rows, so no sum overflows.
  LeafRule round_gradients() {
    const auto unit_for = [](double size) {
      return static_cast<float>(std::max(size, 1e-20) * 0x1p-30);
    };
    const LeafRule rule{.outputs = grown_.outputs,
                        .gradient_unit = unit_for(sum_of(&Part::gradient_size)),
                        .curvature_unit = unit_for(sum_of(&Part::curvature_size)),
                        .l2 = static_cast<float>(std::max(options_.l2, 1e-6)),
                        .min_weight = static_cast<float>(options_.min_weight)};
    if (!std::isfinite(rule.gradient_unit + rule.curvature_unit)) {
      throw Error("boosting diverged; lower learning_rate, or raise l2");
    }
    for_parts(training_parts_, [&](const Part& part, std::size_t /*number*/) {
      GradientSums<Outputs>* const out = &gradients_[part.first];
      const float per_gradient = 1 / rule.gradient_unit;
      const float per_curvature = 1 / rule.curvature_unit;
      for (std::size_t k = 0; k < rule.outputs; ++k) {
        const float* const gradients = &part.gradients[k * part.ranks.size()];
        const float* const curvatures = &part.curvatures[k * part.ranks.size()];
        for (std::size_t i = 0; i < part.count; i += simd::lanes) {
          const simd::Floats scaled = simd::load(gradients + i) * per_gradient;
          const auto gradient =
              __builtin_convertvector(scaled + (scaled < 0 ? -0.5F : 0.5F), simd::Ints);
          const auto curvature =
              simd::max(__builtin_convertvector(simd::load(curvatures + i) * per_curvature + 0.5F,
                                                simd::Ints),
                        simd::Ints{} + 1);
          for (std::size_t lane = 0; lane < std::min(simd::lanes, part.count - i); ++lane) {
            out[i + lane].lanes[k] = curvature[lane];
            out[i + lane].lanes[Outputs + k] = gradient[lane];
          }
        }
      }
    });
    return rule;
  }

  Objective& objective_;
  const BoostOptions& options_;
  const Context& context_;
  std::uint64_t seed_;
  bool has_curve_;
  GradientGrower<Outputs> grower_;
  std::vector<GradientSums<Outputs>> gradients_;
  BoostedTrees grown_;
  std::vector<Part> parts_;  ///< Those that train come first.
  std::size_t training_parts_ = 0;
  std::size_t first_watched_ = 0;
  double watched_weight_ = 0;
};

}  // namespace

Ensemble boost(Objective& objective, const BoostOptions& options, const Dataset& data,
               const Context& context, Report& report) {
  if (data.columns() == 0) throw Error("needs at least one feature");
  if (data.rows() > std::size_t{1} << 29U) throw Error("has too many rows");
  if (objective.outputs() > max_outputs) {
    throw Error("a leaf has at most ", max_outputs, " outputs");
  }
  const EncodedRows encoded(data, Encoding::trees);
  const Fold rows = hold_out(data, options.patience > 0 ? 0.1 : 0, data.seed);
  std::vector<std::size_t> order = rows.train;
  order.insert(order.end(), rows.test.begin(), rows.test.end());
  const BinnedRows table(encoded, data, order, options.bins, context);

  std::size_t rounds = options.rounds;
  if (options.patience > 0 && rows.test.empty()) {
    // On a few dozen rows, more than this only makes the probabilities too sure.
    rounds = std::min(rounds, static_cast<std::size_t>(std::lround(10 / options.learning_rate)));
    report.note(
        concat("There are too few rows to stop early by, so boosting ran ", rounds, " rounds."));
  }

  Series curve{.name = "learning curve",
               .x_label = "round",
               .y_label = objective.error_name(),
               .lines = {{rows.test.empty() ? "training" : "held out", {}}}};
  std::vector<double>& errors = curve.lines[0].values;
  const auto run = [&]<std::size_t Outputs>() {
    return Booster<Outputs>(objective, options, data, rows, table, context).run(rounds, errors);
  };
  BoostedTrees grown;
  switch (padded_outputs(objective.outputs())) {
    case 1: grown = run.operator()<1>(); break;
    case 4: grown = run.operator()<4>(); break;
    default: grown = run.operator()<8>();
  }
  while (curve.x.size() < errors.size()) curve.x.push_back(static_cast<double>(curve.x.size() + 1));
  report.scalar("trees", grown.trees.size()).scalar("rows held out", rows.test.size());
  if (data.detailed) report.series(curve);
  return {encoded.encoder(), std::move(grown)};
}

}  // namespace ordkit::trees

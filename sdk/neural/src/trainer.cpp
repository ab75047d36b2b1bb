#include "trainer.hpp"

#include <functional>
#include <limits>
#include <numbers>
#include <optional>

#include "adamw.hpp"
#include "ordkit/sdk/folds.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/simd/gradient_check.hpp"
#include "pass.hpp"

namespace ordkit::neural {
namespace {

class Trainer {
public:
  Trainer(Network& network, const Head& head, const Inputs& inputs, const NetworkOptions& options,
          const Dataset& data, const EncodedRows& encoded)
      : network_(network),
        head_(head),
        options_(options),
        data_(data),
        inputs_(inputs),
        width_(inputs.encoder().continuous_width()),
        continuous_(data.rows() * width_),
        weight_scale_(static_cast<double>(data.rows()) / total_weight(data)),
        random_(data.seed),
        rows_(hold_out(data, options.patience > 0 ? 0.1 : 0, random_.next())),
        batch_(std::min(options.batch, rows_.train.size())),
        epochs_(options.epochs),
        pass_(network, batch_, random_.next()),
        optimiser_(network),
        gradient_(network.parameters().size()),
        best_(gradient_.size()) {
    for (std::size_t i = 0; i < data.rows(); ++i) {
      encoded.write_continuous(i, continuous_.data() + i * width_);
    }
    std::vector<float> logits(network.logits());
    head.start(prior_exceedance(data), logits);
    network.initialise(logits, random_);
    training_curve_.reserve(epochs_);
    held_out_curve_.reserve(epochs_);
  }

  void run(const Context& context, Report& report) {
    const bool stops_early = !rows_.test.empty();
    const double untrained =
        evaluate(std::span(rows_.train).first(std::min<std::size_t>(rows_.train.size(), 2'000)));
    double least = std::numeric_limits<double>::infinity();
    std::size_t best_epoch = 0;
    for (std::size_t epoch = 1; epoch <= epochs_; ++epoch) {
      training_curve_.push_back(train_epoch(epoch - 1, context));
      if (stops_early) held_out_curve_.push_back(evaluate(rows_.test));
      if (!std::isfinite(training_curve_.back())) break;
      if (const double watched = (stops_early ? held_out_curve_ : training_curve_).back();
          watched < least) {
        least = watched;
        best_epoch = epoch;
        std::ranges::copy(network_.parameters(), best_.begin());
      }
      if (stops_early && epoch - best_epoch >= options_.patience) break;
      if (epoch > best_epoch && (epoch - best_epoch) % plateau_epochs == 0) plateau_factor_ /= 2;
    }
    check_convergence(untrained);
    if (stops_early) std::ranges::copy(best_, network_.parameters().begin());
    describe(best_epoch, report);
  }

  [[nodiscard]] const std::vector<double>& held_out_curve() const { return held_out_curve_; }

private:
  static constexpr std::size_t plateau_epochs = 5;

  void check_convergence(double untrained) const {
    const bool is_finite =
        std::isfinite(training_curve_.back()) && all_finite(network_.parameters());
    const auto [lowest, highest] = std::ranges::minmax(training_curve_);
    const bool shot_up_for_good = highest >= 10 * (untrained + 1) && lowest >= 0.9 * untrained;
    if (is_finite && !shot_up_for_good) return;
    throw Error("training diverged; lower learning_rate, which is ", options_.learning_rate,
                is_finite ? ""
                          : ". In a loss of your own, look for a gradient that is not finite, such "
                            "as 0/0 once a sigmoid saturates");
  }

  void load_batch(std::span<const std::size_t> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      float* const binary =
          std::copy_n(continuous_.data() + rows[i] * width_, width_, pass_.input(i));
      inputs_.encoder().write_binary(data_.features.row(rows[i]), binary);
      pass_.label(i, data_.ranks[rows[i]],
                  static_cast<float>(std::max(data_.weight(rows[i]) * weight_scale_, 1e-15)));
    }
    for (std::size_t i = 0; i < rows.size(); ++i) inputs_.add_ramps(pass_.input(i));
    for (std::size_t i = rows.size(); i < pass_.capacity(); ++i) pass_.label(i, 0, 0);
  }

  /// Shuffled rows are seldom in the cache, and can arrive during the step before theirs.
  void prefetch(std::span<const std::size_t> rows) const {
    for (const std::size_t row : rows) {
      __builtin_prefetch(continuous_.data() + row * width_);
      __builtin_prefetch(continuous_.data() + (row + 1) * width_);
      __builtin_prefetch(&data_.ranks[row]);
    }
  }

  /// `done` is the share of all steps.
  [[nodiscard]] float rate(double done) const {
    if (options_.schedule == Schedule::constant) return options_.learning_rate;
    const double factor = options_.schedule == Schedule::cosine
                              ? (1 + std::cos(std::numbers::pi * done)) / 2
                              : plateau_factor_;
    return static_cast<float>(options_.learning_rate * factor);
  }

  double train_epoch(std::size_t epoch, const Context& context) {
    random_.shuffle(rows_.train);
    // Batches of equal size, so that no step rests on a few rows that were left over.
    const std::size_t rows = rows_.train.size();
    const std::size_t steps = (rows + batch_ - 1) / batch_;
    const auto all_steps = static_cast<double>(epochs_ * steps);
    LossSum sum;
    for (std::size_t step = 0; step < steps; ++step) {
      const std::size_t begin = step * rows / steps;
      const std::size_t end = (step + 1) * rows / steps;
      load_batch(std::span(rows_.train).subspan(begin, end - begin));
      pass_.forward(options_.dropout);
      sum += pass_.measure(head_);
      pass_.backward(gradient_);
      prefetch(std::span(rows_.train).subspan(end, std::min(batch_, rows - end)));
      optimiser_.step(network_, gradient_,
                      rate(static_cast<double>(epoch * steps + step) / all_steps),
                      options_.weight_decay);
      // Only at the optimum would the biases be in order by themselves.
      if (network_.shared_score() && std::isfinite(sum.total)) {
        std::ranges::sort(network_.logit_biases(), std::greater{});
      }
      context.advance(1 / all_steps);
    }
    return sum.mean();
  }

  double evaluate(std::span<const std::size_t> rows) {
    LossSum sum;
    for (std::size_t begin = 0; begin < rows.size(); begin += pass_.capacity()) {
      load_batch(rows.subspan(begin, std::min(pass_.capacity(), rows.size() - begin)));
      pass_.forward();
      sum += pass_.measure(head_);
    }
    return sum.mean();
  }

  void describe(std::size_t best_epoch, Report& report) const {
    Series curve{.name = "learning curve",
                 .x_label = "epoch",
                 .y_label = "loss",
                 .lines = {{"training", training_curve_}}};
    while (curve.x.size() < training_curve_.size()) {
      curve.x.push_back(static_cast<double>(curve.x.size() + 1));
    }
    report.scalar("epochs", training_curve_.size());
    if (!rows_.test.empty()) {
      curve.lines.push_back({"held out", held_out_curve_});
      report.scalar("best epoch", best_epoch).scalar("rows held out", rows_.test.size());
    } else if (options_.patience > 0) {
      report.note("The rows are too few to hold any out, so training did not stop early.");
    }
    report.series(curve);
  }

  Network& network_;
  const Head& head_;
  const NetworkOptions& options_;
  const Dataset& data_;
  const Inputs& inputs_;
  std::size_t width_;
  std::vector<float> continuous_;  ///< Indicators and ramps would multiply the memory.
  double weight_scale_;
  Random random_;
  Fold rows_;
  std::size_t batch_;
  std::size_t epochs_;
  Pass pass_;
  AdamW optimiser_;
  simd::Buffer gradient_, best_;
  double plateau_factor_ = 1;
  std::vector<double> training_curve_, held_out_curve_;
};

/// Many for a small table, where they are cheap, and few for a large one.
std::size_t epochs_for(std::size_t rows) {
  return std::clamp<std::size_t>(3'000'000 / rows, 8, 150);
}

/// With many inputs and much noise, a network soon learns its rows by heart. A short run on
/// held-out rows shows it, and how many epochs are then enough.
std::optional<std::size_t> epochs_before_overfitting(Network network, const Head& head,
                                                     const Inputs& inputs, NetworkOptions options,
                                                     const Dataset& data,
                                                     const EncodedRows& encoded,
                                                     const Context& context) {
  constexpr double clear_rise = 1.02;
  options.epochs = 20;
  options.patience = 8;
  options.schedule = Schedule::constant;
  Trainer trial(network, head, inputs, options, data, encoded);
  Report unread;
  trial.run(context, unread);
  const std::vector<double>& curve = trial.held_out_curve();
  const auto best = std::ranges::min_element(curve);
  if (curve.end() - best <= static_cast<std::ptrdiff_t>(options.patience) ||
      std::min(curve.end()[-1], curve.end()[-2]) < clear_rise * *best) {
    return std::nullopt;
  }
  return 4 + 2 * static_cast<std::size_t>(best - curve.begin() + 1);
}

}  // namespace

Report train(Network& network, const Head& head, const Inputs& inputs, NetworkOptions options,
             const Dataset& data, const EncodedRows& encoded, const Context& context) {
  constexpr std::size_t worth_a_trial = 60;
  Report report;
  simd::check_gradient(std::bind_front(&Head::loss, &head), network.logits(), data, context,
                       report);
  const bool picks_epochs = options.epochs == 0;
  if (picks_epochs) options.epochs = epochs_for(data.rows());
  if (picks_epochs && options.patience == 0 && options.epochs >= worth_a_trial) {
    options.epochs = epochs_before_overfitting(network, head, inputs, options, data, encoded,
                                               context.part("", 0))
                         .value_or(options.epochs);
  }
  Trainer(network, head, inputs, options, data, encoded).run(context, report);
  return report;
}

}  // namespace ordkit::neural

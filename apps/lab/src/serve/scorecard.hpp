// The sums that some rows' scores are made of. They take no more room for more rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "serve/bootstrap.hpp"
#include "serve/drift.hpp"

namespace ordkit::lab {

/// The levels of the rows, which may have numbers that the model's lack.
struct Scale {
  Levels levels;
  std::vector<Rank> of_own;  ///< The rank here of each of the model's.
  Matrix costs{};
};

/// A batch of rows, and what the model said of them.
struct ScoredRows {
  Matrix features;
  OwnedAnswers answers{};
  std::vector<Rank> truths{};  ///< On the scale, or `no_rank`.
  std::vector<double> weights{};
  /// Rows with one key are resampled together. A count is divided among that many further keys.
  std::vector<std::uint64_t> keys{};
  std::vector<std::size_t> parts{};
};

class Scorecard {
public:
  Scorecard(const Model& model, const Drift& drift);

  void add(const ScoredRows& batch, std::span<const std::size_t> some, const Scale& scale,
           const Context& context);
  void add(const Scorecard& other);
  void move_ranks(std::span<const Rank> ranks) { bootstrap_.move_ranks(ranks); }

  /// docs/answers.md lists the keys.
  [[nodiscard]] Json json(const Scale& scale, bool weights_are_counts, std::uint64_t seed,
                          const Context& context) const;

private:
  /// Of the probability that the level is above a threshold.
  static constexpr std::size_t tenths = 10;
  enum Sum : std::uint8_t { rows, labelled, weight, squared_weight, covered, width, sum_count };

  void add_truth(const ScoredRows& batch, std::size_t row, const Scale& scale);
  [[nodiscard]] Json metrics_json(const Scale& scale, std::uint64_t seed,
                                  const Context& context) const;
  [[nodiscard]] Json calibration_json() const;

  const Model* model_;
  const Drift* drift_;
  Bootstrap bootstrap_;
  std::vector<double> sums_;
  std::vector<double> predicted_;  ///< The weight at each of the model's levels.
  /// For each threshold and tenth: the weight, and its sums of probabilities and of outcomes.
  std::vector<double> calibration_;
  Drift::Counts counts_;
};

}  // namespace ordkit::lab

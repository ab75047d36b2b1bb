// The four kinds of component. Each is immutable and safe to call from many threads.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/abi.h"
#include "ordkit/context.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/matrix.hpp"
#include "ordkit/report.hpp"
#include "ordkit/state.hpp"

namespace ordkit {

enum class Kind : std::uint8_t {
  regressor = ORDKIT_REGRESSOR,
  mapper = ORDKIT_MAPPER,
  model = ORDKIT_MODEL,
  splitter = ORDKIT_SPLITTER,
};

inline constexpr std::array<std::string_view, 4> kind_names{"regressor", "mapper", "model",
                                                            "splitter"};

constexpr std::string_view name_of(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

/// What fitting or loading gives.
class Fitted {
public:
  virtual ~Fitted() = default;

  /// Writes what prediction needs, and no more: the host saves the report itself.
  virtual void save(Writer& out) const = 0;
  [[nodiscard]] virtual Report report() const { return {}; }
};

template <class Range, class T>
void copy_answer(const Range& given, std::span<T> out, std::string_view what) {
  if (given.size() != out.size()) {
    throw Error("returned ", given.size(), " ", what, " where ", out.size(), " were expected");
  }
  std::ranges::copy(given, out.begin());
}

/// Gives each row a score on the scale of the level values.
class Regressor : public Fitted {
public:
  static constexpr Kind kind = Kind::regressor;

  [[nodiscard]] virtual std::vector<double> predict(MatrixView features,
                                                    const Context& context) const = 0;
  /// The same, into the caller's memory.
  virtual void predict_into(MatrixView features, std::span<double> scores,
                            const Context& context) const {
    copy_answer(predict(features, context), scores, "scores");
  }
};

/// For a regressor that writes its scores in place, and so need allocate nothing.
class InPlaceRegressor : public Regressor {
public:
  [[nodiscard]] std::vector<double> predict(MatrixView features,
                                            const Context& context) const final {
    std::vector<double> scores(features.rows());
    predict_into(features, scores, context);
    return scores;
  }
  void predict_into(MatrixView features, std::span<double> scores,
                    const Context& context) const override = 0;
};

/// Turns a score into a rank, by one cut fewer than there are levels.
class ThresholdMapper : public Fitted {
public:
  static constexpr Kind kind = Kind::mapper;

  /// Finite and non-decreasing.
  [[nodiscard]] virtual std::span<const double> cuts() const = 0;
};

/// The number of cuts that `score` has reached. There is at least one cut.
inline Rank rank_of(double score, std::span<const double> cuts) {
  // upper_bound without its branch, which scores in no order would mispredict half the time.
  std::size_t first = 0;
  for (std::size_t count = cuts.size(); count > 1; count -= count / 2) {
    first += count / 2 * static_cast<std::size_t>(score >= cuts[first + count / 2]);
  }
  return static_cast<Rank>(first + (score >= cuts[first] ? 1 : 0));
}

/// Room for a prediction. What it holds beforehand means nothing.
struct PredictionView {
  std::span<Rank> ranks{};
  std::span<double> probabilities{};  ///< Rows by levels; empty if the model has none.
  std::size_t levels = 0;             ///< 0 if it has none.

  [[nodiscard]] std::span<double> row(std::size_t i) const {
    return probabilities.subspan(i * levels, levels);
  }
};

struct Prediction {
  [[nodiscard]] PredictionView view() {
    return {ranks, probabilities.cells(), probabilities.columns()};
  }

  std::vector<Rank> ranks{};
  Matrix probabilities{};  ///< Rows by levels; empty if the model has none.

  bool operator==(const Prediction&) const = default;
};

/// Gives each row a rank and, where the method has them, a probability for each level.
class OrdinalModel : public Fitted {
public:
  static constexpr Kind kind = Kind::model;

  [[nodiscard]] virtual bool has_probabilities() const { return false; }
  [[nodiscard]] virtual Prediction predict(MatrixView features, const Context& context) const = 0;
  /// The same, into the caller's memory.
  virtual void predict_into(MatrixView features, const PredictionView& out,
                            const Context& context) const {
    const Prediction prediction = predict(features, context);
    copy_answer(prediction.ranks, out.ranks, "ranks");
    copy_answer(prediction.probabilities.cells(), out.probabilities, "probabilities");
  }
};

/// For a model that writes its prediction in place, and so need allocate nothing.
class InPlaceModel : public OrdinalModel {
public:
  explicit InPlaceModel(std::size_t levels) : levels_(levels) {}

  [[nodiscard]] std::size_t levels() const { return levels_; }

  [[nodiscard]] Prediction predict(MatrixView features, const Context& context) const final {
    Prediction prediction{.ranks = std::vector<Rank>(features.rows())};
    if (has_probabilities()) prediction.probabilities = Matrix(features.rows(), levels_);
    predict_into(features, prediction.view(), context);
    return prediction;
  }
  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override = 0;

private:
  std::size_t levels_;
};

struct Fold {
  std::vector<std::size_t> train{};
  std::vector<std::size_t> test{};

  bool operator==(const Fold&) const = default;
};

struct Split {
  std::vector<Fold> folds{};
  std::string note{};  ///< Anything unusual in how the folds were made.
};

/// Evaluation folds give a reported score. Inner folds only serve a fit, so they may bend a rule.
enum class Purpose : std::uint8_t { evaluation, inner };

/// Divides rows into folds. Within a fold, no row is on both sides and neither side is empty.
class Splitter {
public:
  static constexpr Kind kind = Kind::splitter;

  virtual ~Splitter() = default;

  [[nodiscard]] virtual Split split(const Dataset& data, Purpose purpose,
                                    const Context& context) const = 0;
};

}  // namespace ordkit

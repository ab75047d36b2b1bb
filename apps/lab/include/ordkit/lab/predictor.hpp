// The one way from a caller's rows to a model's answers. `Model::bind` makes one.
#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/extensions.hpp"
#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

class Model;

/// A number, a text as a file would have it, or with neither, a missing value. It borrows the text.
struct Cell {
  Cell() = default;
  Cell(double value) : number(value) {}
  Cell(std::string_view value) : text(value) {}
  template <class Char>
  Cell(const Char* value) : text(value) {}

  double number = std::numeric_limits<double>::quiet_NaN();
  std::string_view text{};
};

/// A table of numbers, in any layout. NaN is missing.
struct NumberRows {
  const double* cells = nullptr;
  std::ptrdiff_t row_step = 0;
  std::ptrdiff_t column_step = 1;
};

inline constexpr double usual_coverage = 0.9;

/// The caller's room for the answers to `ranks.size()` rows. What is empty is not asked for.
struct Answers {
  std::span<Rank> ranks{};
  std::span<double> probabilities{};  ///< Rows by levels.
  std::span<Interval> intervals{};
  double coverage = usual_coverage;  ///< Of the intervals.
};

/// Such room, for a caller that has none of its own. `Model::room_for` makes it.
struct OwnedAnswers {
  [[nodiscard]] Answers room() {
    return {prediction.ranks, prediction.probabilities.cells(), intervals, coverage};
  }

  Prediction prediction{};
  std::vector<Interval> intervals{};
  double coverage = usual_coverage;
};

/// It borrows its model, and serves one thread at a time.
class Predictor {
public:
  Predictor(Predictor&& other) noexcept;
  Predictor& operator=(Predictor&& other) noexcept;
  ~Predictor();

  /// Whether the model has a use for that one of the bound columns.
  [[nodiscard]] bool reads(std::size_t column) const;

  /// Each row has a cell for each bound column. Numbers, missing values and categories that are
  /// spelled as in training cost no allocation, but for the interval of a blank that training never
  /// had.
  void predict(std::span<const Cell> cells, const Answers& out, const Context& context);
  void predict(const NumberRows& rows, const Answers& out, const Context& context);

  /// From the bound columns, in their order, to what `Model::answer` takes.
  [[nodiscard]] Matrix features_of(Frame batch, const Context& context);

  /// Warns of columns in which the rows so far are unlike the training rows, once for each.
  void warn_of_unlike_rows(const Context& context);
  /// Forgets the rows so far, and which warnings were given.
  void forget_rows();

private:
  friend class Model;
  struct State;

  Predictor(const Model& model, const std::vector<std::string>& columns, const ReadOptions& options,
            Origin origin);

  std::unique_ptr<State> state_;
};

}  // namespace ordkit::lab

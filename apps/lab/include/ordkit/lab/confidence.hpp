// Confidence intervals for a model's probabilities, by the delta method.
#pragma once

#include "ordkit/lab/model.hpp"

namespace ordkit::lab {

/// Rows by levels. A row that the model's errors do not cover has NaN.
struct ProbabilityBounds {
  Matrix low{}, high{};
};

class Confidence {
public:
  /// `level` is such as 0.95. Throws `UsageError` if the model has no sampling error. It borrows
  /// the model.
  Confidence(const Model& model, double level);

  [[nodiscard]] const SamplingError& error() const { return *error_; }

  /// Half the width of an interval, from how far each source of error moves the estimate.
  [[nodiscard]] double margin(std::span<const double> moves) const;

  /// Symmetric in the log-odds, so that they stay between 0 and 1.
  [[nodiscard]] ProbabilityBounds bounds(MatrixView features, MatrixView probabilities,
                                         const Context& context) const;

private:
  const SamplingError* error_;
  double critical_value_ = 0;
};

}  // namespace ordkit::lab

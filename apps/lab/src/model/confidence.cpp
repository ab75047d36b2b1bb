#include "ordkit/lab/confidence.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {

Confidence::Confidence(const Model& model, double level)
    : error_(sampling_error_of(model.component())) {
  if (!(level > 0 && level < 1)) {
    throw UsageError("--confidence takes a number between 0 and 1, such as 0.95, not ", level);
  }
  if (error_ == nullptr || !(error_->degrees() >= 1)) {
    throw UsageError(model.spec(),
                     " has no standard errors, which --confidence needs; ordered-logit and "
                     "mixed-logit have them, unless their report says why not");
  }
  critical_value_ =
      quantile(complement(boost::math::students_t(error_->degrees()), (1 - level) / 2));
}

double Confidence::margin(std::span<const double> moves) const {
  return critical_value_ *
         std::sqrt(std::inner_product(moves.begin(), moves.end(), moves.begin(), 0.0));
}

ProbabilityBounds Confidence::bounds(MatrixView features, MatrixView probabilities,
                                     const Context& context) const {
  const Matrix unknown(probabilities.rows(), probabilities.columns(), missing_value);
  ProbabilityBounds bounds{unknown, unknown};
  context.parallel_chunks(features.rows(), 256, [&](std::size_t begin, std::size_t end) {
    Matrix moves(probabilities.columns(), error_->sources());
    for (std::size_t i = begin; i < end; ++i) {
      if (!error_->covers(features.row(i))) continue;
      std::ranges::fill(moves.cells(), 0);
      error_->add_moves(features.slice(i, i + 1), std::array{1.0}, moves.cells().data());
      for (std::size_t k = 0; k < moves.rows(); ++k) {
        const double p = probabilities(i, k);
        if (p <= 0 || p >= 1) continue;
        const double in_log_odds = margin(moves.row(k)) / (p * (1 - p));
        const double factor = std::exp(std::min(in_log_odds, 700.0));
        bounds.low(i, k) = p / (p + (1 - p) * factor);
        bounds.high(i, k) = p / (p + (1 - p) / factor);
      }
    }
  });
  if (!all_finite(bounds.low.cells())) {
    context.note(
        "there is no confidence interval for a row with a missing value, nor where the training "
        "rows say too little");
  }
  return bounds;
}

}  // namespace ordkit::lab

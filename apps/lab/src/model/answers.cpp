// What a `Model` says of new rows, and what it refuses to.
#include "model/blanks.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/scratch.hpp"

namespace ordkit::lab {

Predictor Model::bind(const std::vector<std::string>& columns) const {
  Origin origin;
  if (parse_json(provenance_).value("usual_decimal_mark", Json()) == ",") {
    origin.usual_decimal_mark = ',';
  }
  return {*this, columns, read_options({}), origin};
}

Predictor Model::bind(const std::vector<std::string>& columns, const ReadOptions& options) const {
  ReadOptions all = options;
  all.missing_by_column = read_options(options).missing_by_column;
  return {*this, columns, all, {}};
}

void Model::require_probabilities() const {
  if (has_probabilities_) return;
  throw UsageError(
      spec_, " gives no probabilities; leave out --proba, or fit a model such as ordered-logit");
}

void Model::require_intervals(double coverage) const {
  if (!(coverage > 0 && coverage < 1)) {
    throw UsageError("--interval takes a number between 0 and 1, such as 0.9, not ", coverage);
  }
  if (has_intervals()) return;
  if (spec_ == "auto" || spec_.starts_with("auto(")) {
    throw UsageError("this model was saved by ordkit 0.2, without intervals; fit it again");
  }
  throw UsageError(spec_, " has no intervals; fit conformal(", spec_,
                   "), which predicts the same and has them");
}

void Model::require_summaries(std::string_view who_needs_them) const {
  if (!summaries_.empty()) return;
  throw Error(who_needs_them,
              " a summary of each training column, which a model saved by ordkit 0.2 lacks; fit it "
              "again as ",
              spec_, ", with the options that it had");
}

void Model::check(const Answers& wanted) const {
  if (!wanted.probabilities.empty()) require_probabilities();
  if (!wanted.intervals.empty()) require_intervals(wanted.coverage);
  const std::size_t rows = wanted.ranks.size();
  if ((!wanted.probabilities.empty() && wanted.probabilities.size() != rows * levels_.size()) ||
      (!wanted.intervals.empty() && wanted.intervals.size() != rows)) {
    throw Error("the room for answers does not fit ", plural(rows, "row"));
  }
}

OwnedAnswers Model::room_for(std::size_t rows, bool probabilities,
                             std::optional<double> coverage) const {
  if (probabilities) require_probabilities();
  if (coverage) require_intervals(*coverage);
  return {{std::vector<Rank>(rows), probabilities ? Matrix(rows, levels_.size()) : Matrix()},
          std::vector<Interval>(coverage ? rows : 0),
          coverage.value_or(usual_coverage)};
}

void Model::answer(const MatrixView& features, const Answers& out, const Context& context) const {
  check(out);
  const std::size_t levels = has_probabilities_ ? levels_.size() : 0;
  ScratchVector<double> unasked(out.probabilities.empty() ? out.ranks.size() * levels : 0);
  const PredictionView prediction{out.ranks, unasked.empty() ? out.probabilities : unasked, levels};
  component_->predict_into(features, prediction, context);
  for (std::size_t i = 0; i < out.intervals.size(); ++i) {
    const Rank rank = out.ranks[i];
    const auto [low, high] = out.intervals[i] =
        intervals_->around(rank, prediction.row(i), out.coverage);
    if (low < 0 || low > rank || high < rank || high >= std::ssize(levels_.values)) {
      throw Error(spec_, " returned an interval that lacks its prediction, or leaves the scale");
    }
  }
  if (!out.intervals.empty()) widen_for_blanks(*this, features, out, context);
}

Matrix Model::features_of(Frame frame, const Context& context) const {
  Predictor predictor(*this, frame.names(), as_in_memory(), {.source = frame.origin.source});
  Matrix features = predictor.features_of(std::move(frame), context);
  predictor.warn_of_unlike_rows(context);
  return features;
}

Prediction Model::predict(Frame frame, const Context& context) const {
  return component_->predict(features_of(std::move(frame), context), context);
}

}  // namespace ordkit::lab

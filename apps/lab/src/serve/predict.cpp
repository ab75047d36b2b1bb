#include "ordkit/lab/predict.hpp"

#include <algorithm>

#include "model/new_rows.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"
#include "ordkit/lab/reasons.hpp"
#include "serve/prediction_csv.hpp"

namespace ordkit::lab {
namespace {

/// All that the options ask of a row. It refuses at once what the model cannot give.
class Answerer {
public:
  Answerer(const Model& model, const PredictOptions& options, const Context& context)
      : model_(model), coverage_(options.interval), context_(context) {
    if (options.probabilities) model.require_probabilities();
    if (coverage_) model.require_intervals(*coverage_);
    if (options.confidence) confidence_.emplace(model, *options.confidence);
    if (options.why) reasons_.emplace(model, options.seed, context);
    wanted_ = {.intervals = coverage_.has_value(),
               .probabilities = options.probabilities || confidence_,
               .bounds = confidence_.has_value(),
               .reasons = reasons_ ? reasons_->names() : std::vector<std::string>()};
  }

  [[nodiscard]] const PredictionCsv::Wanted& wanted() const { return wanted_; }

  /// Reasons take hundreds of predictions each, and their reader should not wait long.
  [[nodiscard]] std::size_t rows_at_once() const {
    constexpr std::size_t cells_at_once = 1U << 20U;
    return reasons_ ? 64 : std::max<std::size_t>(cells_at_once / model_.levels().size(), 512);
  }

  [[nodiscard]] std::pair<Prediction, PredictionCsv::Extras> answer(MatrixView rows) const {
    OwnedAnswers answers = model_.room_for(rows.rows(), wanted_.probabilities, coverage_);
    model_.answer(rows, answers.room(), context_);
    Prediction& prediction = answers.prediction;
    PredictionCsv::Extras extras{.intervals = std::move(answers.intervals)};
    if (confidence_) extras.bounds = confidence_->bounds(rows, prediction.probabilities, context_);
    if (reasons_) {
      extras.base = reasons_->base();
      extras.reasons = reasons_->of(rows, context_);
    }
    return {std::move(prediction), std::move(extras)};
  }

private:
  const Model& model_;
  std::optional<double> coverage_;
  const Context& context_;
  std::optional<Confidence> confidence_;
  std::optional<Reasons> reasons_;
  PredictionCsv::Wanted wanted_;
};

}  // namespace

void predict_file(const Model& model, const std::filesystem::path& data,
                  const PredictOptions& options, const Context& context,
                  const std::function<void(std::string_view)>& write) {
  const Answerer answerer(model, options, context);
  const PredictionCsv csv(model.levels(), answerer.wanted());
  const auto source = open_for(model, data, options.read, context, Pace::as_they_come);
  auto [requests, predictor] = BoundSource(model, *source);

  // The header waits for the first rows, so that a file which is refused gives no output.
  std::string out;
  for (const std::string& wanted : options.keep) {
    requests.push_back({source->columns().named(wanted), Prefer::text});
    const std::string& name = source->columns().names()[requests.back().column];
    out += csv_cell(name + (csv.has_column(name) ? "_kept" : "")) + ",";
  }
  out += csv.header();

  const auto tell_of_odd_rows = [&, &bound = predictor] {
    bound.warn_of_unlike_rows(context);
    if (const auto line = source->first_empty_row()) {
      context.note(
          concat(source->name(), ", line ", *line,
                 ": an empty row gets no prediction; --keep copies a column to match rows by"));
    }
  };
  while (auto batch = source->read_some(requests, context)) {
    const std::vector<Column> kept = batch->take_last(options.keep.size());
    if (batch->rows() == 0) write(std::exchange(out, {}));
    const Matrix features =
        batch->rows() > 0 ? predictor.features_of(std::move(*batch), context) : Matrix();
    for (std::size_t first = 0; first < features.rows(); first += answerer.rows_at_once()) {
      const std::size_t last = std::min(first + answerer.rows_at_once(), features.rows());
      const auto [prediction, extras] = answerer.answer(features.view().slice(first, last));
      for (std::size_t row = first; row < last; ++row) {
        for (const Column& column : kept) out.append(csv_cell(column.text(row))).append(",");
        csv.append(prediction, extras, row - first, out);
      }
      write(out);
      out.clear();
      context.check_cancelled();
    }
    if (source->pauses()) tell_of_odd_rows();
  }
  tell_of_odd_rows();
}

}  // namespace ordkit::lab

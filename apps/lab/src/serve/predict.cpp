#include "ordkit/lab/predict.hpp"

#include <algorithm>

#include "frame/features.hpp"
#include "ordkit/host/usage_error.hpp"
#include "serve/prediction_csv.hpp"
#include "table/binding.hpp"

namespace ordkit::lab {

void predict_file(const Model& model, const std::filesystem::path& data,
                  const PredictOptions& options, const Context& context,
                  const std::function<void(std::string_view)>& write) {
  if (options.probabilities && !model.component().has_probabilities()) {
    throw UsageError(
        model.spec(),
        " gives no probabilities; leave out --proba, or fit a model such as ordered-logit");
  }
  std::optional<Confidence> confidence;
  if (options.confidence) confidence.emplace(model, *options.confidence);
  const auto source = open_source(data, model.read_options(options.read), names_of(model.schema()));
  Binding binding(model.schema(), model.summaries(), *source);
  std::vector<Request> requests = binding.requests();
  const PredictionCsv csv(model.levels(), options.probabilities || confidence,
                          confidence.has_value());

  // The header waits for the first rows, so that a file which is refused gives no output.
  std::string out;
  for (const std::string& wanted : options.keep) {
    requests.push_back({source->columns().named(wanted), Prefer::text});
    const std::string& name = source->columns().names()[requests.back().column];
    out += csv_cell(name + (csv.has_column(name) ? "_kept" : "")) + ",";
  }
  out += csv.header();

  constexpr std::size_t cells_at_once = 1U << 20U;
  const std::size_t rows_at_once =
      std::max<std::size_t>(cells_at_once / model.levels().size(), 512);
  while (auto batch = source->read_some(requests, context)) {
    const std::vector<Column> kept = batch->take_last(options.keep.size());
    const Matrix features = to_matrix(binding.conform(std::move(*batch), context), context);
    for (std::size_t first = 0; first < features.rows(); first += rows_at_once) {
      const std::size_t last = std::min(first + rows_at_once, features.rows());
      const MatrixView rows = features.view().slice(first, last);
      const Prediction prediction = model.component().predict(rows, context);
      const ProbabilityBounds bounds =
          confidence ? confidence->bounds(rows, prediction.probabilities, context)
                     : ProbabilityBounds();
      for (std::size_t row = first; row < last; ++row) {
        for (const Column& column : kept) out.append(csv_cell(column.text(row))).append(",");
        csv.append(prediction, row - first, out, bounds);
      }
      write(out);
      out.clear();
      context.check_cancelled();
    }
  }
  binding.warn_of_unlike_rows(context);
  if (const auto line = source->first_empty_row()) {
    context.note(
        concat(source->name(), ", line ", *line,
               ": an empty row gets no prediction; --keep copies a column to match rows by"));
  }
}

}  // namespace ordkit::lab

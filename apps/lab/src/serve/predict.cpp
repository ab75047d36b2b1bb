#include "ordkit/lab/predict.hpp"

#include <algorithm>

#include "ordkit/host/usage_error.hpp"
#include "serve/prediction_csv.hpp"
#include "sources/delimited/csv_reader.hpp"

namespace ordkit::lab {

void predict_file(const Model& model, const std::filesystem::path& data,
                  const PredictOptions& options, const Context& context,
                  const std::function<void(std::string_view)>& write) {
  if (options.probabilities && !model.component().has_probabilities()) {
    throw UsageError(
        model.spec(),
        " gives no probabilities; leave out --proba, or fit a model such as ordered-logit");
  }
  const std::vector<Column>& columns = model.encoding().columns();
  CsvReader reader(data, model.read_options(options.read), names_of(columns));
  std::vector<Request> requests = request_features(reader, columns);
  const PredictionCsv csv(model.levels(), options.probabilities);

  // The header waits for the first rows, so that a file which is refused gives no output.
  std::string out;
  for (const std::string& name : options.keep) {
    const std::size_t cell = reader.columns().named(name);
    requests.push_back({.cell = cell,
                        .name = "",
                        .as = ReadAs::verbatim});  // Unnamed, so never taken for a feature.
    out += csv_cell(reader.names()[cell] + (csv.has_column(reader.names()[cell]) ? "_kept" : "")) +
           ",";
  }
  out += csv.header();

  constexpr std::size_t cells_at_once = 1U << 20U;
  const std::size_t rows_at_once = std::max<std::size_t>(
      cells_at_once / (model.encoding().width() + model.levels().size()), 512);
  Frame frame;
  const Encoding::OnUnseen on_unseen = warn_of_unseen(frame, context);
  while (auto next = reader.read_some(requests, context)) {
    frame = std::move(*next);
    const std::vector<std::size_t> all = all_rows(frame.rows());
    for (std::size_t first = 0; first < all.size(); first += rows_at_once) {
      const auto rows = std::span(all).subspan(first, std::min(rows_at_once, all.size() - first));
      const Features features = model.encoding().encode(frame, rows, on_unseen);
      const Prediction prediction = model.component().predict(features.view(), context);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = columns.size(); j < requests.size(); ++j) {
          out.append(csv_cell(frame.text(rows[i], j))).append(",");
        }
        csv.append(prediction, i, out);
      }
      write(out);
      out.clear();
      context.check_cancelled();
    }
  }
  if (reader.first_gap() == 0) return;
  context.note(
      concat(reader.source(), ", line ", reader.first_gap(),
             ": an empty row gets no prediction; --keep copies a column to match rows by"));
}

}  // namespace ordkit::lab

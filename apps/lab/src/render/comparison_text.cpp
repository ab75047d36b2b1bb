// A comparison as a ranked table.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"
#include "render/numbers.hpp"
#include "render/text_table.hpp"

namespace ordkit::lab {
namespace {

std::string heading(const Json& comparison) {
  std::size_t tested = 0;
  for (const Json& fold : comparison["folds"]) tested += fold["test_rows"].get<std::size_t>();
  const std::size_t folds = comparison["folds"].size();
  const std::string split = comparison["split"];
  return fmt::format(
      "{}: {} rows, {}, {} levels of {}; {} test rows {}", comparison["data"].get<std::string>(),
      comparison["rows"].get<std::size_t>(), plural(comparison["features"], "feature"),
      comparison["levels"].size(), comparison["target"].get<std::string>(), tested,
      split == "test file" ? "from " + comparison["folds"][0]["label"].get<std::string>()
                           : concat("in ", plural(folds, "fold"), " of ", split));
}

std::vector<std::string> model_row(const Json& model, const std::string& metric,
                                   const std::vector<std::string>& others) {
  if (model.contains("error")) {
    return {"", model["spec"], "failed: " + model["error"].get<std::string>()};
  }
  const Json& metrics = model["metrics"];
  std::vector<std::string> row{"", model["spec"], "-", ""};
  if (model.contains("rank")) {
    row[0] = model["rank"].dump();
    row[2] = with_margin(metrics[metric], model["margin"]);
  }
  if (model.contains("behind")) {
    const Json& behind = model["behind"];
    row[3] = with_margin(behind["by"], behind["margin"]) + (behind["beyond_noise"] ? "" : " ~");
  }
  for (const std::string& other : others) row.push_back(fixed(metrics.value(other, Json())));
  row.push_back(
      duration_text(model["fit_seconds"].get<double>() + model["predict_seconds"].get<double>()));
  return row;
}

}  // namespace

std::string comparison_text(std::string_view json) {
  const Json comparison = parse_json(json);
  const std::string metric = comparison["metric"];
  auto others = comparison.value(
      "shown_metrics", std::vector<std::string>{"mae", "macro-mae", "accuracy", "qwk", "rps"});
  std::erase(others, metric);

  TextTable table("rlll" + std::string(others.size() + 1, 'r'));
  std::vector<std::string> header{"", "model", metric, "behind best"};
  header.insert(header.end(), others.begin(), others.end());
  header.emplace_back("time");
  table.add(header);
  std::vector<Json> models = comparison["models"];
  std::ranges::stable_sort(models, {}, [](const Json& model) {
    return model.value("rank", std::numeric_limits<int>::max());
  });
  for (const Json& model : models) table.add(model_row(model, metric, others));

  return fmt::format(
      "{}\n\n{}\n{}\n\u00b1 is a 95% interval, from resampling {} {}; ~ marks a gap within it.\n",
      printable(heading(comparison)), table.text(),
      printable(comparison["verdict"].get<std::string>()),
      comparison["resampled"]["count"].get<std::size_t>(),
      comparison["resampled"]["unit"].get<std::string>());
}

}  // namespace ordkit::lab

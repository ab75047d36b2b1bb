// A model's scores on new rows as text.
#include <algorithm>

#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"
#include "ordkit/wording.hpp"
#include "render/numbers.hpp"
#include "render/text_table.hpp"

namespace ordkit::lab {
namespace {

/// A table with a row or a column for each level is left to --json and --report beyond this.
constexpr std::size_t most_levels_shown = 30;

std::string titled(const std::string& title, const TextTable& table) {
  return concat("\n", printable(title), "\n", table.text("  "));
}

std::string metrics_text(const Json& scores) {
  TextTable table("ll");
  for (const auto& [name, value] : scores["metrics"].items()) {
    table.add({name, with_margin(value, scores["margins"][name])});
  }
  std::string out = titled(concat("metrics, with 95% intervals from resampling ",
                                  scores["resampled"].get<std::string>()),
                           table);
  if (!scores.contains("intervals")) return out;
  const Json& intervals = scores["intervals"];
  return fmt::format(
      "{}\nintervals of {:g}% hold the truth in {} of the rows, and have {:.2f} levels on "
      "average\n",
      out, 100 * scores["coverage"].get<double>(), percent(intervals["covered"]),
      intervals["mean_levels"].get<double>());
}

std::string confusion_text(const Json& scores) {
  const std::vector<std::string> levels = scores["levels"];
  if (levels.size() > most_levels_shown) return "";
  std::vector<std::vector<std::string>> rows{levels};
  rows[0].insert(rows[0].begin(), "");
  for (const std::string& level : levels) rows.emplace_back(levels.size() + 1, ".").front() = level;
  for (const Json& cell : scores["confusion"]) {
    const double weight = cell[2];
    rows[cell[0].get<std::size_t>() + 1][cell[1].get<std::size_t>() + 1] =
        weight == std::floor(weight) ? to_text(weight) : fmt::format("{:.1f}", weight);
  }
  TextTable table("l" + std::string(levels.size(), 'r'));
  for (auto& row : rows) table.add(std::move(row));
  return titled("rows at each true level (down) and predicted level (across)", table);
}

std::string calibration_text(const Json& scores) {
  const Json& thresholds = scores["calibration"];
  if (thresholds.empty() || thresholds.size() >= most_levels_shown) return "";
  TextTable table("lrrr");
  table.add({"above", "predicted", "observed", "error"});
  for (const Json& each : thresholds) {
    table.add({each["above"], percent(each["predicted"]), percent(each["observed"]),
               percent(each["error"])});
  }
  return titled("calibration; the error is the mean gap within tenths of the probability", table);
}

std::vector<std::string> drifted_columns(const Json& scores) {
  std::vector<std::string> names;
  for (const Json& column : scores["drift"]) {
    if (column["beyond_noise"] == true) names.push_back(column["column"]);
  }
  return names;
}

std::string slices_text(const Json& scores) {
  std::vector<std::string> others{"accuracy", "qwk", "rps"};
  std::erase_if(others, [&](const std::string& name) { return !scores["metrics"].contains(name); });
  const bool has_truth = !scores["metrics"].empty();
  std::vector<std::string> header{scores["by"], "rows"};
  if (has_truth) header.emplace_back("mae");
  header.insert(header.end(), others.begin(), others.end());
  if (scores.contains("intervals")) header.emplace_back("covered");
  if (has_truth) header.emplace_back("mean truth");
  header.insert(header.end(), {"mean prediction", "drifted"});
  TextTable table("l" + std::string(header.size() - 2, 'r') + "l");
  table.add(header);
  for (const Json& slice : scores["slices"]) {
    const auto metric = [&](const std::string& name) {
      return slice["metrics"].value(name, Json());
    };
    std::vector<std::string> row{slice["label"], slice["rows"].dump()};
    if (has_truth) {
      row.push_back(slice.contains("margins") ? with_margin(metric("mae"), slice["margins"]["mae"])
                                              : "-");
    }
    for (const std::string& name : others) row.push_back(fixed(metric(name)));
    if (scores.contains("intervals")) {
      row.push_back(slice.contains("intervals") ? percent(slice["intervals"]["covered"]) : "-");
    }
    if (has_truth) row.push_back(fixed(slice.value("mean_truth", Json())));
    row.insert(row.end(), {fixed(slice["mean_prediction"]), list_some(drifted_columns(slice), 3)});
    table.add(row);
  }
  return titled(concat("by ", scores["by"].get<std::string>(), scale_phrase(scores)), table);
}

std::string drift_text(const Json& scores) {
  const Json& columns = scores["drift"];
  if (columns.empty()) return "";
  const std::size_t drifted = drifted_columns(scores).size();
  TextTable table("lrl");
  const std::size_t shown = std::min(columns.size(), std::clamp<std::size_t>(drifted, 5, 20));
  for (std::size_t c = 0; c < shown && columns[c]["drift"] > 0; ++c) {
    table.add({columns[c]["column"], fixed(columns[c]["drift"]) + (c < drifted ? "  " : " ~"),
               columns[c]["change"]});
  }
  return titled(concat(drifted, " of ", plural(columns.size(), "column"),
                       " drifted from training by more than noise; ~ marks a change within it"),
                table);
}

}  // namespace

std::string score_text(std::string_view json) {
  const Json scores = parse_json(json);
  std::string out =
      printable(concat(
          scores["spec"].get<std::string>(), " on ", plural(scores["rows"], "row"), " of ",
          scores["data"].get<std::string>(), ": the mean prediction of ",
          scores["target"].get<std::string>(), " is ", fixed(scores["mean_prediction"]),
          scores.contains("mean_truth") ? ", and the mean truth " + fixed(scores["mean_truth"])
                                        : "",
          scale_phrase(scores))) +
      "\n";
  if (!scores["metrics"].empty()) {
    out += metrics_text(scores) + confusion_text(scores) + calibration_text(scores);
  }
  if (scores.contains("slices")) out += slices_text(scores);
  return out + drift_text(scores);
}

}  // namespace ordkit::lab

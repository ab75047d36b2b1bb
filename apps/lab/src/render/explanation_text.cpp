// Any component's report as text, with importance and effects if they were measured.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"
#include "render/text_table.hpp"

namespace ordkit::lab {
namespace {

std::string show(const Json& value, int digits = 5) {
  if (value.is_null()) return "-";
  if (value.is_number_float()) return fmt::format("{:.{}g}", value.get<double>(), digits);
  return value.is_string() ? value.get<std::string>() : dump_json(value);
}

std::string line(std::string_view indent, std::string_view text) {
  return concat(indent, printable(text), "\n");
}

/// Without the columns that are empty throughout, nor the middle of a long listing.
std::string table_text(const Json& table, const std::string& indent) {
  constexpr std::size_t at_each_end = 10;
  const Json& rows = table.at("rows");
  std::vector<std::size_t> shown;
  std::string alignment;
  for (std::size_t j = 0; j < table.at("columns").size(); ++j) {
    const auto first =
        std::ranges::find_if(rows, [&](const Json& row) { return !row.at(j).is_null(); });
    if (first == rows.end() && !rows.empty()) continue;
    shown.push_back(j);
    alignment += first != rows.end() && first->at(j).is_string() ? 'l' : 'r';
  }
  TextTable text(alignment);
  const auto add = [&](const Json& row) {
    std::vector<std::string> cells;
    for (const std::size_t j : shown) cells.push_back(show(row.at(j)));
    text.add(cells);
  };
  add(table["columns"]);
  const bool is_abridged = table.value("is_listing", false) && rows.size() > 3 * at_each_end;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!is_abridged || i < at_each_end || i >= rows.size() - at_each_end) add(rows[i]);
  }
  const std::string which = is_abridged ? concat(" (the first and last ", at_each_end, " of ",
                                                 rows.size(), "; --json has all)")
                                        : "";
  return concat("\n", line(indent, show(table.at("name")) + which), text.text(indent + "  "));
}

/// A few evenly spaced points. A chart with marks or many lines needs the HTML report.
std::string series_text(const Json& series, const std::string& indent) {
  constexpr std::size_t most_points = 10;
  constexpr std::size_t most_lines = 5;
  const Json& x = series.at("x");
  const Json& lines = series.at("lines");
  if (lines.size() > most_lines || !series.value("marks", Json::array()).empty()) {
    return concat("\n", line(indent, show(series.at("name")) + ": a chart, drawn by --report"));
  }
  Json table{{"name", concat(show(series.at("name")), " (", show(series.at("y_label")), ")")},
             {"columns", Json::array({series.at("x_label")})},
             {"rows", Json::array()}};
  std::vector<const Json*> columns;
  for (const Json& values : lines) {
    for (const std::string part : {"values", "low", "high"}) {
      if (part != "values" && !values.contains(part)) continue;
      columns.push_back(&values.at(part));
      table["columns"].push_back(part == "values" ? values.at("name") : Json(part));
    }
  }
  const std::size_t points = std::min(x.size(), most_points);
  for (std::size_t p = 0; p < points; ++p) {
    const std::size_t at = points > 1 ? p * (x.size() - 1) / (points - 1) : 0;
    Json row = Json::array({x.at(at)});
    for (const Json* values : columns) row.push_back(values->at(at));
    table["rows"].push_back(row);
  }
  return table_text(table, indent);
}

std::string report_text(const Json& report, const std::string& role, const std::string& indent) {
  const auto section = [&](const char* name) { return report.value(name, Json::array()); };
  std::vector<std::string> settings;
  const Json parameters = report.value("parameters", Json::object());
  for (const auto& [key, value] : parameters.items()) {
    if (!show(value).empty()) settings.push_back(concat(key, "=", show(value)));
  }
  std::string out =
      concat("\n", line(indent, concat(role, report.value("name", ""),
                                       settings.empty() ? "" : concat("(", join(settings), ")"))));

  const std::string inner = indent + "  ";
  TextTable scalars("ll");
  for (const Json& scalar : section("scalars")) {
    scalars.add({show(scalar.at("name")), show(scalar.at("value"), 10)});
  }
  out += scalars.text(inner);
  for (const Json& note : section("notes")) out += line(inner, show(note));
  for (const Json& table : section("tables")) out += table_text(table, inner);
  for (const Json& series : section("series")) out += series_text(series, inner);
  for (const Json& child : section("children")) {
    out += report_text(child.at("report"), show(child.at("role")) + ": ", inner);
  }
  return out;
}

std::string schema_text(const Json& columns) {
  TextTable table("llrl");
  table.add({"column", "kind", "missing", "values in training"});
  for (const Json& column : columns) {
    if (!column.contains("missing")) return "";
    table.add({column["column"],
               show(column["kind"]) +
                   (column.contains("monotone") ? ", " + show(column["monotone"]) : ""),
               fmt::format("{:.1f}%", 100 * column.value("missing", 0.0)), column["values"]});
  }
  return columns.empty() ? "" : "\n" + table.text("  ");
}

std::string importance_text(const Json& explanation) {
  TextTable table("lrl");
  table.add({"column", "rise in MAE", "range over the shuffles"});
  for (const Json& column : explanation["importance"]) {
    table.add({column["column"], fmt::format("{:.4f}", column["mae_increase"].get<double>()),
               fmt::format("{:.4f} to {:.4f}", column["low"].get<double>(),
                           column["high"].get<double>())});
  }
  const std::string title = fmt::format(
      "importance when shuffled, on {} rows of {} with MAE {:.3f}", explanation["rows"].dump(),
      show(explanation["data"]), explanation["mae"].get<double>());
  return concat("\n", line("", title), table.text("  "));
}

std::string effects_text(const Json& explanation) {
  const bool has_gaps = std::ranges::any_of(
      explanation["effects"], [](const Json& effect) { return effect["level"].is_null(); });
  std::vector<std::string> header{"column", "change", "mean level"};
  for (const Json& level : explanation["levels"]) header.push_back(level);
  TextTable table("ll" + std::string(header.size() - 2, 'r'));
  table.add(header);
  for (const Json& effect : explanation["effects"]) {
    if (effect["level"].is_null()) {
      table.add({effect["column"], effect["change"], "not estimated"});
      continue;
    }
    std::vector<std::string> row{effect["column"], effect["change"],
                                 fmt::format("{:+.3f}", effect["level"].get<double>())};
    for (const double change : effect["probabilities"]) {
      row.push_back(std::abs(change) < 0.0005 ? "0" : fmt::format("{:+.1f}", 100 * change));
    }
    table.add(row);
    if (!effect.contains("level_margin")) continue;
    row = {"", "  95% margin", fmt::format("{:.3f}", effect["level_margin"].get<double>())};
    for (const double margin : effect["probability_margins"]) {
      row.push_back(fmt::format("{:.1f}", 100 * margin));
    }
    table.add(row);
  }
  return concat("\naverage effect on the mean level, and on each level's ",
                explanation["has_probabilities"] ? "probability" : "share of the predictions",
                " in percentage points, over ", plural(explanation["effect_rows"], "row"), "\n",
                table.text("  "),
                has_gaps ? "not estimated: the model makes no use of that difference, which other "
                           "columns may determine\n"
                         : "");
}

}  // namespace

std::string expected_error_text(std::string_view report) {
  const Json error = scalar_of(parse_json(report), "out-of-fold mae");
  if (error.is_null()) return "";
  return concat("; on rows that it had not seen, it was off by ", show(error, 3),
                " on average (the MAE)");
}

std::string explanation_text(std::string_view json) {
  const Json explanation = parse_json(json);
  const Json& levels = explanation["levels"];
  std::string out =
      line("", concat(show(explanation["spec"]), " predicts ", show(explanation["target"]), " (",
                      levels.size(), " levels, ", show(levels.front()), " to ", show(levels.back()),
                      ") from ", plural(explanation["schema"].size(), "column")));
  for (const Json& note : explanation["left_out"]) out += line("", show(note));
  out += schema_text(explanation["schema"]);
  try {
    out += report_text(explanation["report"], "", "");
  } catch (const Json::exception& failure) {
    throw Error("a component's report is malformed: ", failure.what());
  }
  if (explanation.contains("importance")) out += importance_text(explanation);
  if (explanation.contains("effects")) out += effects_text(explanation);
  return out;
}

}  // namespace ordkit::lab

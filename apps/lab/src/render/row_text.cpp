// One row's explanation as text.
#include <algorithm>

#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"
#include "ordkit/wording.hpp"
#include "render/numbers.hpp"
#include "render/text_table.hpp"

namespace ordkit::lab {
namespace {

std::string row_names(const Json& row) {
  std::vector<std::string> names;
  for (const Json& pair : row["names"]) {
    const std::string text = pair[1];
    if (!text.empty()) {
      names.push_back(names.empty() ? text : concat(pair[0].get<std::string>(), " ", text));
    }
  }
  return join(names);
}

std::string answer_text(const Json& row) {
  const std::string names = row_names(row);
  std::string out =
      concat("row ", row["row"].get<std::size_t>(), " of ", row["data"].get<std::string>(),
             names.empty() ? "" : " (" + names + ")", ": ", row["target"].get<std::string>(), " ",
             row["prediction"].get<std::string>());
  if (row.contains("truth")) out += concat("; the table says ", row["truth"].get<std::string>());
  if (!row.contains("interval")) return printable(out) + "\n";
  const Json& interval = row["interval"];
  const std::string range =
      concat(interval["low"].get<std::string>(),
             interval["low"] == interval["high"] ? " alone"
                                                 : " to " + interval["high"].get<std::string>());
  return fmt::format(
      "{}\nits interval is {}; over all rows, such intervals hold the truth {:g}% of the time\n",
      printable(out), printable(range), 100 * interval["coverage"].get<double>());
}

/// From the first level with half a percent to the last.
std::string probabilities_text(const Json& row) {
  const std::vector<double> p = row["probabilities"];
  const auto is_visible = [](double share) { return share >= 0.005; };
  const auto first = std::ranges::find_if(p, is_visible);
  const auto end = std::ranges::find_if(p.rbegin(), p.rend(), is_visible).base();
  TextTable table("lrl");
  for (auto share = first; share < end; ++share) {
    table.add({row["levels"][static_cast<std::size_t>(share - p.begin())], percent(*share),
               std::string(static_cast<std::size_t>(std::lround(40 * *share)), '#')});
  }
  return first < end ? "\n" + table.text("  ") : "";
}

std::string reasons_text(const Json& row) {
  constexpr std::size_t most_shown = 60;
  std::vector<Json> columns = row["columns"];
  const std::size_t idle = std::erase_if(columns, [](const Json& column) {
    return column["why"] == 0 && column.value("rises", Json()).is_null() &&
           column.value("falls", Json()).is_null();
  });
  TextTable table("lrrrll");
  table.add({"column", "value", "typical", "effect", "level rises at", "level falls at"});
  const auto point_text = [](const Json& point) {
    return point.is_null() ? "-"
                           : concat(point["at"].get<std::string>(), " (to ",
                                    point["to"].get<std::string>(), ")");
  };
  double rest = 0;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const Json& column = columns[c];
    const double why = column["why"];
    if (c >= most_shown) {
      rest += why;
      continue;
    }
    table.add({column["column"], column["value"], column["typical"],
               why == 0 ? "0" : fmt::format("{:+.3f}", why), point_text(column["rises"]),
               point_text(column["falls"])});
  }
  if (columns.size() > most_shown) {
    table.add({concat(columns.size() - most_shown, " more"), "", "", fmt::format("{:+.3f}", rest),
               "", ""});
  }
  if (idle > 0) table.add({concat("no effect: ", plural(idle, "other column"))});
  return concat("\n",
                printable(concat("the effects lead from a typical row's ",
                                 row["probabilities"].empty() ? "" : "expected ", "level, ",
                                 fixed(row["base"]), ", to this row's, ",
                                 fixed(row["expected_level"]), scale_phrase(row))),
                "\n", table.text("  "));
}

std::string similar_text(const Json& row) {
  const Json& like = row["like"];
  TextTable table("rlrrr" + std::string(like["columns"].size(), 'r'));
  const auto add = [&](std::vector<std::string> cells, const Json& more) {
    cells.insert(cells.end(), more.begin(), more.end());
    table.add(std::move(cells));
  };
  add({"row", "", "distance", row["target"], "predicted"}, like["columns"]);
  add({"", "this row", "", row.value("truth", ""), row["prediction"]}, like["own_cells"]);
  for (const Json& other : like["rows"]) {
    add({other["row"].dump(), row_names(other), fixed(other["distance"]), other.value("truth", ""),
         other["prediction"]},
        other["cells"]);
  }
  return concat("\nthe most similar rows of ", printable(like["data"].get<std::string>()),
                "; an average row there is at distance 1\n", table.text("  "));
}

}  // namespace

std::string row_text(std::string_view json) {
  const Json row = parse_json(json);
  return concat(answer_text(row), probabilities_text(row), reasons_text(row),
                row.contains("like") ? similar_text(row) : "");
}

}  // namespace ordkit::lab

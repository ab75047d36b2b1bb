// Puts the results, the scripts that draw them and Chart.js into one page.
#include "io/resources.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/lab/render.hpp"
#include "ordkit/text.hpp"
#include "render/summary_tables.hpp"

namespace ordkit::lab {
namespace {

/// With no "<" in it, nothing in the data can end its script element or start another.
std::string embeddable(const Json& results) {
  std::string text;
  for (const char letter : dump_json(results)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

Json cells_json(const std::vector<SummaryTable::Row>& rows) {
  Json json = Json::array();
  for (const SummaryTable::Row& row : rows) {
    Json& cells = json.emplace_back();
    for (const auto& [text, is_bold] : row) cells.push_back({{"text", text}, {"bold", is_bold}});
  }
  return json;
}

/// The page shows the cells that Markdown and LaTeX get.
void add_tables(Json& summary) {
  for (const auto& [key, caption, header, body, footer, name_columns] : summary_tables(summary)) {
    summary["tables"].push_back({{"caption", caption},
                                 {"header", cells_json({header})},
                                 {"body", cells_json(body)},
                                 {"footer", cells_json(footer)},
                                 {"name_columns", name_columns}});
  }
}

}  // namespace

std::string html_report(std::string_view json) {
  Json results = parse_json(json);
  if (results.contains("summary")) {
    add_tables(results["summary"]);
    for (Json& other : results["summary"]["other_metrics"]) add_tables(other);
  }
  const std::string data = embeddable(results);
  const std::string scripts =
      concat(resource("elements.js"), resource("charts.js"), resource("component.js"),
             resource("comparison.js"), resource("explanation.js"), resource("row.js"),
             resource("score.js"), resource("summary.js"), resource("page.js"));
  // The library ends by naming a source map, which a browser's tools would try to fetch.
  const std::string_view chart_js = resource("chart.js");
  return fill_in(resource("page.html"),
                 {{"STYLE", resource("page.css")},
                  {"CHART_JS", chart_js.substr(0, chart_js.rfind("//# sourceMappingURL"))},
                  {"DATA", data},
                  {"SCRIPTS", scripts}});
}

}  // namespace ordkit::lab

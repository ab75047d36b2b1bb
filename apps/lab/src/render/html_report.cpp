// Puts the results, the scripts that draw them and Chart.js into one page.
#include "io/resources.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/lab/render.hpp"
#include "ordkit/text.hpp"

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

}  // namespace

std::string html_report(std::string_view json) {
  const std::string data = embeddable(parse_json(json));
  const std::string scripts =
      concat(resource("elements.js"), resource("charts.js"), resource("component.js"),
             resource("comparison.js"), resource("explanation.js"), resource("row.js"),
             resource("score.js"), resource("page.js"));
  // The library ends by naming a source map, which a browser's tools would try to fetch.
  const std::string_view chart_js = resource("chart.js");
  return fill_in(resource("page.html"),
                 {{"STYLE", resource("page.css")},
                  {"CHART_JS", chart_js.substr(0, chart_js.rfind("//# sourceMappingURL"))},
                  {"DATA", data},
                  {"SCRIPTS", scripts}});
}

}  // namespace ordkit::lab

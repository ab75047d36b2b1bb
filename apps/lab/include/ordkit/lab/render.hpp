// Results for people to read. Each view is drawn from the same JSON that programs get.
#pragma once

#include <string>
#include <string_view>

#include "ordkit/host/registry.hpp"

namespace ordkit::lab {

// All text is safe for a terminal.
std::string comparison_text(std::string_view json);
std::string explanation_text(std::string_view json);
std::string row_text(std::string_view json);
std::string score_text(std::string_view json);

// From the "summary" of an experiment's results.
std::string summary_text(std::string_view json);
std::string summary_markdown(std::string_view json);
std::string summary_latex(std::string_view json);

/// The end of a sentence, if a component's report has the scalar "out-of-fold mae". Else empty.
std::string expected_error_text(std::string_view report);

/// One page that works offline, from any of those results, or from an experiment's.
std::string html_report(std::string_view json);

/// Every plugin, or with a name, that one and its parameters.
std::string plugins_text(const Registry& registry, std::string_view name = {});
std::string plugins_json(const Registry& registry, std::string_view name = {});
std::string plugins_markdown(const Registry& registry);

}  // namespace ordkit::lab

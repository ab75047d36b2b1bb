// The installed plugins, described from their own declarations.
#include <algorithm>

#include "ordkit/host/json.hpp"
#include "ordkit/host/spec.hpp"
#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"
#include "render/text_table.hpp"

namespace ordkit::lab {
namespace {

using Plugins = std::vector<std::shared_ptr<const Plugin>>;

/// By kind, and then by name.
Plugins chosen(const Registry& registry, std::string_view name) {
  Plugins plugins = name.empty() ? registry.all() : Plugins{registry.get(name)};
  std::ranges::stable_sort(plugins, {}, [](const auto& plugin) { return plugin->descriptor.kind; });
  return plugins;
}

std::string tuning_text(const ParameterInfo& parameter) {
  if (parameter.tune_json.empty()) return "";
  const Json tune = parse_json(parameter.tune_json);
  const auto show = [](const Json& value) {
    return value.is_string() ? value.get<std::string>() : dump_json(value);
  };
  if (tune.contains("choices")) return join(tune["choices"], ", ", show);
  return concat(tune.value("low", 0.0), " to ", tune.value("high", 0.0),
                tune.value("log", false) ? ", log scale" : "");
}

std::string details_text(const Plugin& plugin) {
  const Descriptor& about = plugin.descriptor;
  TextTable facts("ll");
  facts.add({"example", about.example});
  if (about.kind != Kind::splitter) {
    facts.add({"weights", about.takes_weights ? "used" : "refused"});
  }
  if (about.kind == Kind::regressor || about.kind == Kind::model) {
    facts.add({"categories", about.takes_categories ? "as codes" : "as indicators"});
    facts.add({"monotone columns", about.keeps_monotone ? "kept" : "refused"});
  }
  facts.add({"library", plugin.path.string()});
  std::string out =
      concat(printable(concat(about.name, " (", name_of(about.kind), "): ", about.summary)), "\n\n",
             facts.text("  "));
  for (const ParameterInfo& parameter : about.parameters) {
    const std::string initial = default_text(parameter);
    const std::string tuning = tuning_text(parameter);
    out += concat("\n  ", printable(parameter.name), initial.empty() ? "" : " = ",
                  printable(initial), "\n      ", printable(parameter.help), "\n      Takes ",
                  printable(parameter.accepts()), tuning.empty() ? "" : "; tuned over ",
                  printable(tuning), ".\n");
  }
  return out;
}

std::string details_markdown(const Descriptor& about) {
  std::string out = concat("\n### ", about.name, "\n\n", about.summary, ".");
  if (about.example != about.name) out += concat(" Example: `", about.example, "`.");
  if (!about.takes_weights && about.kind != Kind::splitter) out += " It refuses weights.";
  if (about.keeps_monotone) out += " It keeps columns monotone.";
  out += "\n";
  if (!about.parameters.empty()) {
    out += "\n| parameter | default | takes | tuned over | meaning |\n|---|---|---|---|---|\n";
  }
  for (const ParameterInfo& parameter : about.parameters) {
    const std::string initial = default_text(parameter);
    out += concat("| `", parameter.name, "` | ", initial.empty() ? "" : concat("`", initial, "`"),
                  " | ", parameter.accepts(), " | ", tuning_text(parameter), " | ", parameter.help,
                  " |\n");
  }
  return out;
}

}  // namespace

std::string plugins_text(const Registry& registry, std::string_view name) {
  if (!name.empty()) return details_text(*registry.get(name));
  TextTable table("lll");
  for (const auto& plugin : chosen(registry, name)) {
    table.add({std::string(name_of(plugin->descriptor.kind)), plugin->descriptor.name,
               plugin->descriptor.summary});
  }
  return table.text() + "\n`ordkit plugins NAME` shows a component's parameters.\n";
}

std::string plugins_json(const Registry& registry, std::string_view name) {
  Json list = Json::array();
  for (const auto& plugin : chosen(registry, name)) {
    list.push_back(parse_json(plugin->table.descriptor));
    list.back()["path"] = plugin->path.string();
  }
  return dump_json(list, 2);
}

std::string plugins_markdown(const Registry& registry) {
  std::string out =
      "# Components\n\n"
      "`ordkit plugins --markdown` writes this page from the plugins' own declarations.\n"
      "[Methods](methods.md) has the mathematics.\n";
  std::optional<Kind> section;
  for (const auto& plugin : chosen(registry, {})) {
    const Descriptor& about = plugin->descriptor;
    if (std::exchange(section, about.kind) != about.kind) {
      const std::string_view kind = name_of(about.kind);
      out += concat("\n## ", std::string(1, static_cast<char>(kind[0] - 'a' + 'A')), kind.substr(1),
                    "s\n");
    }
    out += details_markdown(about);
  }
  return printable(out, "\n");
}

}  // namespace ordkit::lab

// Reads a table from text, with the target y unless another is named.
#pragma once

#include <string>

#include "ordkit/host/json.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/lab/table.hpp"
#include "support/files.hpp"
#include "support/host.hpp"

namespace ordkit::test {

inline lab::Table read_text(const std::string& text, lab::TableOptions options = {},
                            const Context& where = context()) {
  if (options.target.empty()) options.target = "y";
  return lab::read_table(Scratch().write("in.csv", text), options, where);
}

/// As a user's next command would have it.
inline lab::Model fit_and_reload(lab::Table table, const std::string& spec) {
  const lab::Model fitted = lab::Model::fit(std::move(table), spec, {}, context());
  return lab::Model::from_bytes(fitted.to_bytes(), context());
}

/// From the options.json of a public table.
inline lab::TableOptions options_in(const std::filesystem::path& folder) {
  const Json given = parse_json(read(folder / "options.json"));
  const auto list = [&](const char* key) { return given.value(key, std::vector<std::string>()); };
  return {.target = given["target"],
          .levels = list("levels"),
          .group = given.value("group", ""),
          .categorical = list("categorical")};
}

/// Everything that a fit would see.
inline std::string contents(const lab::Table& table) {
  std::string text = join(table.features.names(), "|") + "\n";
  for (std::size_t i = 0; i < table.rows(); ++i) {
    for (const lab::Column& column : table.features.columns) text += column.text(i) + "|";
    text += table.levels.labels[static_cast<std::size_t>(table.ranks[i])] + "\n";
  }
  return text;
}

inline std::string refusal(const std::string& text, const lab::TableOptions& options = {}) {
  return error_of([&] { read_text(text, options); });
}

}  // namespace ordkit::test

// Saving and loading a `Model`. docs/model-file.md describes the format.
#include <algorithm>
#include <cmath>
#include <functional>

#include "io/files.hpp"
#include "model/envelope.hpp"
#include "model/format_1.hpp"
#include "model/saved_columns.hpp"
#include "model/strings.hpp"
#include "ordkit/components.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/lab/limits.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {
namespace {

Levels read_levels(Reader& in) {
  Levels levels{.labels = read_strings(in)};
  levels.values = in.vector<double>(levels.size());
  Reader::require(
      levels.size() >= 2 && levels.size() <= max_levels && all_finite(levels.values) &&
          std::ranges::adjacent_find(levels.values, std::greater_equal{}) == levels.values.end(),
      "the levels");
  return levels;
}

}  // namespace

std::string Model::to_bytes() const {
  Writer out;
  write_schema(out, schema_);
  write_summaries(out, summaries_);
  out.write(spec_, target_);
  write_strings(out, levels_.labels);
  out.write(levels_.values, level_weights_);
  write_strings(out, notes_);
  out.write(provenance_);
  component_->save(out);
  return seal(std::move(out).bytes());
}

Model Model::from_bytes(std::string_view bytes, const Context& context) {
  const auto [format, contents] = unseal(bytes);
  const std::string migrated = format == 1 ? migrate_format_1(contents) : "";
  Reader in(format == 1 ? migrated : contents);
  Model model;
  model.schema_ = read_schema(in);
  model.summaries_ = read_summaries(in, model.schema_);
  model.spec_ = in.text();
  model.target_ = in.text();
  model.levels_ = read_levels(in);
  model.level_weights_ = in.vector<double>(model.levels_.size());
  model.notes_ = read_strings(in);
  model.provenance_ = in.text();
  Reader::require(parse_json(model.provenance_).is_object(), "the provenance");
  in.expect({.columns = model.schema_.size(), .levels = model.levels_.size()});
  model.adopt(load_component<OrdinalModel>(in, context));
  in.expect_end();
  return model;
}

void Model::save(const std::filesystem::path& path) const { write_file(path, to_bytes()); }

Model Model::load(const std::filesystem::path& path, const Context& context) {
  // The start is checked first, in case this is a large table given in the model's place.
  const InputFile file = open_input(path);
  std::string bytes(model_magic.size(), '\0');
  bytes.resize(read_bytes(file.get(), bytes, path.string()));
  if (bytes == model_magic) bytes += read_rest(file.get(), path.string());
  try {
    return from_bytes(bytes, context);
  } catch (const Error& failure) {
    throw Error("cannot load ", path.string(), ": ", failure.what());
  }
}

}  // namespace ordkit::lab

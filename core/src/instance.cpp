#include "instance.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "contracts.hpp"
#include "offered_rows.hpp"
#include "ordkit/components.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/host/spec.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/scratch.hpp"

namespace ordkit {
namespace {

/// Only text crosses the C boundary, so a parent knows of a child's missing plugin by this ending.
constexpr std::string_view missing_plugin_advice = " folder with --plugin-dir";

/// Runs `body`, and starts any failure's message with `path` unless a child has done so.
template <class Body>
void at_path(std::string_view path, const Body& body) {
  try {
    body();
  } catch (const Error& failure) {
    if (std::string_view(failure.what()).starts_with(concat(path, "/"))) throw;
    throw Error(path, ": ", failure.what());
  }
}

/// A spec's settings, laid out for C. It borrows from the spec.
class FlatSettings {
public:
  explicit FlatSettings(const Spec& spec) {
    for (const Setting& setting : spec.settings) {
      if (!setting.range.empty()) {
        throw Error(setting.declared->name,
                    " is a range, which needs a search; put the model inside tuned(...)");
      }
      std::vector<const char*>& texts = texts_.emplace_back();
      for (const std::string& text : setting.texts) texts.push_back(text.c_str());
      items_.push_back({.name = setting.declared->name.c_str(),
                        .count = setting.numbers.size() + texts.size(),
                        .numbers = setting.numbers.data(),
                        .texts = texts.data()});
    }
    settings_ = {.count = items_.size(), .items = items_.data()};
  }

  [[nodiscard]] const ordkit_settings* get() const { return &settings_; }

private:
  std::vector<std::vector<const char*>> texts_;
  std::vector<ordkit_setting> items_;
  ordkit_settings settings_{};
};

[[noreturn]] void refuse_missing(const std::vector<std::string>& names) {
  const bool are_many = names.size() > 1;
  throw Error(
      "the model needs the plugin", are_many ? "s " : " ",
      join(names, ", ", [](const std::string& name) { return quote(name); }),
      are_many ? ", which are not installed; give their" : ", which is not installed; give its",
      missing_plugin_advice);
}

/// Adds to `names` each plugin that a saved report or its children need, and that is not installed.
void add_missing(const Json& report, const Registry& registry, std::vector<std::string>& names) {
  if (!report.is_object()) return;
  const auto add = [&](const Json& name) {
    if (name.is_string() && !registry.has(name.get<std::string>()) &&
        std::ranges::count(names, name.get<std::string>()) == 0) {
      names.push_back(name);
    }
  };
  add(report.value("name", Json()));
  std::ranges::for_each(report.value("plugins", Json::array()), add);
  for (const Json& child : report.value("children", Json::array())) {
    if (child.is_object()) add_missing(child.value("report", Json()), registry, names);
  }
}

std::shared_ptr<const Plugin> plugin_to_load(std::string_view name, std::uint32_t state_version,
                                             Kind kind, const Registry& registry) {
  std::shared_ptr<const Plugin> plugin;
  try {
    plugin = registry.get(name);
  } catch (const UsageError&) {
    refuse_missing({std::string(name)});
  }
  if (state_version > plugin->descriptor.state_version) {
    throw Error("the model was saved by a newer version of the plugin ", quote(name));
  }
  Reader::require(plugin->descriptor.kind == kind && kind != Kind::splitter,
                  "a component is of the wrong kind");
  return plugin;
}

}  // namespace

Kind kind_of(const ordkit_request& request) {
  if (request.kind < ORDKIT_REGRESSOR || request.kind > ORDKIT_SPLITTER) {
    throw Error("there is no kind of component numbered ", request.kind);
  }
  return static_cast<Kind>(request.kind);
}

Instance::Instance(Call& caller, const ordkit_request& request, const ordkit_data& data)
    : columns_(data.columns), levels_(data.levels) {
  if (kind_of(request) == Kind::splitter) throw Error("a splitter cannot be fitted");
  if (caller.cancelled()) throw Cancelled();
  const Spec spec = resolve_spec(request.spec, kind_of(request), caller.registry());
  plugin_ = spec.plugin;
  path_ = caller.child_path(request.label, spec.descriptor().name);
  parameters_ = spec.parameters_json();
  for (const auto& part : spec.plugins()) {
    const Descriptor& about = part->descriptor;
    if (part != plugin_ && about.kind != Kind::splitter) parts_.push_back(about.name);
  }

  const Dataset rows = abi::from_c(&data);
  Call call(caller, spec.descriptor().name, path_, request.share, &rows);
  call.record_use();
  at_path(path_, [&] {
    check_input(rows, spec.descriptor());
    const FlatSettings settings(spec);
    const OfferedRows offered(rows, spec.descriptor());
    const ordkit_data given = offered.to_c();
    adapter_ = offered.adapter();
    ordkit_fitted fitted{};
    abi::call([&](ordkit_sink error) {
      return plugin_->table.fit(call.host(), settings.get(), &given, &fitted, error);
    });
    adopt(fitted);
  });
  call.advance(1);
}

Instance::Instance(Call& caller, const ordkit_request& request, const ordkit_state& saved)
    : columns_(saved.columns), levels_(saved.levels) {
  Reader in({static_cast<const char*>(saved.bytes), saved.count});
  const std::string_view name = in.text();
  ordkit_state state = saved;
  state.version = in.read<std::uint32_t>();
  parameters_ = in.text();
  saved_report_ = in.text();
  const std::string_view bytes = in.text();
  if (!in.at_end()) state.columns = adapter_.emplace(in, columns_).width();
  in.expect_end();
  Reader::require(!saved_report_.empty() && levels_ >= 2, "a component's header");
  state.bytes = bytes.data();
  state.count = bytes.size();

  try {
    load(caller, request, name, state);
  } catch (const Error& failure) {
    // Loading stops at the first plugin that is missing, but the report names the others.
    if (!std::string_view(failure.what()).ends_with(missing_plugin_advice)) throw;
    Json report = parse_json(saved_report_);
    if (report.is_object()) report["name"] = name;
    std::vector<std::string> missing;
    add_missing(report, caller.registry(), missing);
    if (missing.size() < 2) throw;
    refuse_missing(missing);
  }
}

void Instance::load(Call& caller, const ordkit_request& request, std::string_view name,
                    const ordkit_state& state) {
  plugin_ = plugin_to_load(name, state.version, kind_of(request), caller.registry());
  path_ = caller.child_path(request.label, name);
  Call call(caller, name, path_, 0);
  call.record_use();
  at_path(path_, [&] {
    ordkit_fitted fitted{};
    abi::call([&](ordkit_sink error) {
      return plugin_->table.load(call.host(), &state, &fitted, error);
    });
    adopt(fitted);
  });
}

void Instance::adopt(ordkit_fitted fitted) {
  self_ = {fitted.self, plugin_->table.destroy};
  has_probabilities_ = fitted.has_probabilities != 0 && plugin_->descriptor.kind == Kind::model;
  if (has_probabilities_ && !adapter_) find_sampling_error(&plugin_->table, fitted.self);
  find_intervals(&plugin_->table, fitted.self);
}

void Instance::predict(Call& caller, const ordkit_batch& batch) const {
  Call call(caller, plugin_->descriptor.name, path_, 0);
  at_path(path_, [&] {
    if (batch.columns != columns_ || batch.levels != levels_) {
      throw Error("was fitted on ", columns_, " features and ", levels_, " levels, but is given ",
                  batch.columns, " and ", batch.levels);
    }
    const std::span features(batch.features, batch.rows * batch.columns);
    if (!caller.has_checked(features)) check_features(features);
    call.note_checked(features);
    if (batch.rows == 0 && batch.cuts == nullptr) return;
    poison_output(batch);
    adapter_ ? run_adapted(call, batch) : run(call, batch);
    check_output(batch);
  });
}

void Instance::run(const Call& call, const ordkit_batch& batch) const {
  abi::call([&](ordkit_sink error) {
    return plugin_->table.predict(call.host(), self_.get(), &batch, error);
  });
}

/// A part at a time, since indicators take many times the room of codes.
void Instance::run_adapted(const Call& call, const ordkit_batch& batch) const {
  constexpr std::size_t cells_at_once = 1U << 22U;
  const std::size_t rows_at_once = 1 + cells_at_once / (1 + adapter_->width());
  const MatrixView rows(batch.features, batch.rows, batch.columns);
  for (std::size_t first = 0; first < batch.rows; first += rows_at_once) {
    ordkit_batch part = batch;
    part.rows = std::min(batch.rows - first, rows_at_once);
    part.columns = adapter_->width();
    ScratchVector<double> features(part.rows * part.columns);
    adapter_->expand_into(rows.slice(first, first + part.rows), features);
    part.features = features.data();
    if (part.scores != nullptr) part.scores += first;
    if (part.ranks != nullptr) part.ranks += first;
    if (part.probabilities != nullptr) part.probabilities += first * batch.levels;
    run(call, part);
  }
}

bool Instance::uses(std::size_t column) const noexcept {
  const auto* used = abi::find_extension<ordkit_used_columns>(&plugin_->table, ORDKIT_USED_COLUMNS);
  if (used == nullptr || column >= columns_) return true;
  const auto is_used = [&](std::size_t feature) { return used->uses(self_.get(), feature) != 0; };
  return adapter_ ? std::ranges::any_of(adapter_->features_of(column), is_used) : is_used(column);
}

std::string Instance::own_report() const {
  if (!saved_report_.empty()) return saved_report_;
  if (plugin_->table.report == nullptr) return "{}";
  std::string json;
  abi::call([&](ordkit_sink error) {
    return plugin_->table.report(self_.get(), abi::sink_into(json), error);
  });
  return json.empty() ? "{}" : json;
}

std::string Instance::save() const {
  Writer out;
  at_path(path_, [&] {
    out.write(plugin_->descriptor.name, plugin_->descriptor.state_version, parameters_);
    // A composite need not report its children.
    Json report = parts_.empty() ? Json() : parse_json(own_report());
    if (report.is_object()) report["plugins"] = parts_;
    out.write(report.is_object() ? dump_json(report) : own_report());
    out.write_from([&](ordkit_sink state) {
      abi::call([&](ordkit_sink error) { return plugin_->table.save(self_.get(), state, error); });
    });
  });
  if (adapter_) out.write(*adapter_);
  return std::move(out).bytes();
}

std::string Instance::report() const {
  Json report{{"name", plugin_->descriptor.name}, {"kind", name_of(plugin_->descriptor.kind)}};
  at_path(path_, [&] {
    report["parameters"] = parse_json(parameters_);
    const Json own = parse_json(own_report());
    if (!own.is_object()) throw Error("its report is not a JSON object");
    for (const char* section : {"scalars", "notes", "tables", "series", "children"}) {
      report[section] = own.value(section, Json::array());
    }
    report["details"] = own.value("details", Json::object());
  });
  return dump_json(report);
}

Split run_splitter(Call& caller, const ordkit_request& request, const ordkit_data& data,
                   bool inner) {
  const Spec spec = resolve_spec(request.spec, Kind::splitter, caller.registry());
  const std::string& name = spec.descriptor().name;
  const std::string path = caller.child_path(request.label, name);
  Call call(caller, name, path, 0);
  call.record_use();
  Split split;
  at_path(path, [&] {
    const Dataset rows = abi::from_c(&data);
    check_input(rows, spec.descriptor());
    const OfferedRows offered(rows, spec.descriptor());
    const ordkit_data given = offered.to_c();
    const FlatSettings settings(spec);
    const ordkit_folds folds = abi::folds_into(split);
    abi::call([&](ordkit_sink error) {
      return spec.plugin->table.split(call.host(), settings.get(), &given, inner ? 1 : 0, &folds,
                                      error);
    });
    check_split(split, data.rows);
  });
  return split;
}

}  // namespace ordkit

#include "experiment/fit_store.hpp"

#include <dlfcn.h>

#include <set>

#include "io/files.hpp"
#include "model/envelope.hpp"
#include "model/saved_columns.hpp"
#include "model/strings.hpp"
#include "ordkit/host/spec.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view host_prefix = "host/";

template <class Function>
std::string checksum_of_library_with(Function* function) {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(function), &library) == 0) {
    throw Error("cannot find ordkit's own libraries");
  }
  return file_checksum(library.dli_fname);
}

std::string fingerprint(const Table& table) {
  const auto sum_of = [](auto cells) {
    return checksum({reinterpret_cast<const char*>(cells.data()), cells.size_bytes()});
  };
  Writer out;
  write_schema(out, schema_of(table.features));
  for (const Column& column : table.features.columns) {
    const Categories* categories = column.categories();
    out.write(categories != nullptr ? sum_of(std::span(categories->codes))
                                    : sum_of(column.values()));
  }
  for (const auto& [name, direction] : table.directions) out.write(name, direction);
  write_strings(out, table.levels.labels);
  out.write(table.levels.values, table.costs.cells(), table.ranks, table.weights, table.times.keys,
            table.groups.keys, table.weight_kind);
  return checksum(out.bytes());
}

}  // namespace

std::map<std::string, std::string> code_checksums(const Registry& registry) {
  std::map<std::string, std::string> code{
      {concat(host_prefix, "core"), checksum_of_library_with(&resolve_spec)},
      {concat(host_prefix, "lab"), checksum_of_library_with(&run_fold)}};
  for (const auto& plugin : registry.all()) {
    code[plugin->descriptor.name] = file_checksum(plugin->path);
  }
  return code;
}

FitStore::FitStore(fs::path folder, const Study& study,
                   const std::map<std::string, std::string>& code, const Job& job)
    : folder_(std::move(folder)),
      study_(study),
      code_(code),
      job_(job),
      data_fingerprint_(fingerprint(*study.design.train)) {
  if (study.design.test != study.design.train) data_fingerprint_ += fingerprint(*study.design.test);
  fs::create_directories(folder_);
}

fs::path FitStore::file_for(const std::string& spec, std::size_t fold) const {
  const FitOptions& fit = study_.options.fit;
  Writer key;
  key.write(data_fingerprint_, study_.design.folds[fold].train, study_.design.folds[fold].test,
            fold, study_.design.folds.size(), spec, fit.inner_split, fit.seed, fit.balance,
            study_.options.explain);
  return folder_ / checksum(key.bytes());
}

std::string FitStore::code_fingerprint(const std::string& spec,
                                       const std::vector<std::string>& called) const {
  std::set<std::string> named;
  for (const auto& [text, kind] :
       {std::pair(spec, Kind::model), std::pair(study_.options.fit.inner_split, Kind::splitter)}) {
    for (const auto& plugin : resolve_spec(text, kind, job_.registry()).plugins()) {
      named.insert(plugin->descriptor.name);
    }
  }
  // A model that picks its own children could pick others once more are installed.
  const bool picks_children =
      std::ranges::any_of(called, [&](const std::string& name) { return !named.contains(name); });
  std::string fingerprint;
  for (const auto& [name, sum] : code_) {
    const bool ran = named.contains(name) || std::ranges::count(called, name) > 0 ||
                     name.starts_with(host_prefix);
    if (ran || picks_children) fingerprint += concat(name, "=", ran ? sum : "", "\n");
  }
  return checksum(fingerprint);
}

std::optional<FoldResult> FitStore::load(const fs::path& file, const std::string& spec) const {
  try {
    const std::string bytes = read_file(file);
    Reader in(unseal(bytes).contents);
    const std::vector<std::string> called = read_strings(in);
    if (in.text() != code_fingerprint(spec, called)) return std::nullopt;
    for (const std::string& warning : read_strings(in)) job_.context().warn(warning);
    for (const std::string& note : read_strings(in)) job_.context().note(note);
    return FoldResult::from_bytes(in.text());
  } catch (const Error&) {
    return std::nullopt;  // Absent or damaged: the fit is made again.
  }
}

void FitStore::save(const fs::path& file, const std::string& spec, const FoldResult& result) const {
  const std::vector<std::string> called = job_.plugins_used();
  const auto messages = [said = job_.stage_messages()](Severity wanted) {
    std::vector<std::string> texts;
    for (const auto& [severity, text] : said) {
      if (severity == wanted) texts.push_back(text);
    }
    return texts;
  };
  Writer out;
  write_strings(out, called);
  out.write(code_fingerprint(spec, called));
  write_strings(out, messages(Severity::warning));
  write_strings(out, messages(Severity::note));
  out.write(result.to_bytes());
  write_file(file, seal(std::move(out).bytes()));
}

FoldResult FitStore::get(const std::string& spec, std::size_t fold, const Context& context) {
  const fs::path file = file_for(spec, fold);
  if (std::optional<FoldResult> kept = load(file, spec)) {
    ++reused_;
    context.advance(1);
    return std::move(*kept);
  }
  FoldResult result = run_fold(study_.design, spec, fold, study_.options, context);
  save(file, spec, result);
  ++fitted_;
  return result;
}

}  // namespace ordkit::lab

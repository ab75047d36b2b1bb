#include "ordkit/lab/conformance.hpp"

#include <algorithm>
#include <map>

#include "authoring/checks.hpp"
#include "authoring/isolation.hpp"
#include "ordkit/host/term.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {
namespace {

namespace fs = std::filesystem;
using Outcome = CheckResult::Outcome;

Subject find_subject(std::string wanted, RuntimeOptions options) {
  if (const fs::path file = wanted; file.extension() == ".so") {
    if (!fs::exists(file)) throw UsageError("no file at ", wanted);
    options.folders.push_back(fs::absolute(file).parent_path());
    wanted = spell_word(file.stem().string());
  }
  const Registry registry(options.folders, options.instruction_set);
  const Term term = parse_term(wanted);
  const Descriptor& about = registry.get(term.text)->descriptor;
  return {
      resolve_spec(term.form == Term::Form::word ? about.example : wanted, about.kind, registry),
      std::move(options)};
}

/// A failure is put down to the last basic check that found something new, or else to the first
/// check that found the same.
void trace_causes(std::vector<CheckResult>& results) {
  std::map<std::string, std::string> first_to_find;
  std::string basis;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].outcome != Outcome::failed) continue;
    const bool is_new = first_to_find.emplace(results[i].found, results[i].name).second;
    if (is_new && conformance_checks()[i].is_basic) basis = results[i].name;
  }
  for (CheckResult& result : results) {
    if (result.outcome != Outcome::failed) continue;
    const std::string& first = basis.empty() ? first_to_find[result.found] : basis;
    if (first != result.name) result.cause = first;
  }
}

}  // namespace

std::vector<CheckResult> check_plugin(const std::string& plugin, RuntimeOptions options,
                                      const std::function<bool()>& cancelled) {
  const Subject subject = find_subject(plugin, std::move(options));
  std::vector<CheckResult> results;
  for (const Check& check : conformance_checks()) {
    CheckResult& result =
        results.emplace_back(CheckResult{.name = std::string(check.name),
                                         .outcome = Outcome::skipped,
                                         .found = std::string(check.exemption(subject.about())),
                                         .expected = std::string(check.expected),
                                         .remedy = std::string(check.remedy)});
    if (!result.found.empty()) continue;
    result.found = run_isolated([&] { check.run(subject); }, cancelled);
    result.outcome = result.found.empty() ? Outcome::passed : Outcome::failed;
    if (result.found.starts_with(skip_mark)) {
      result.found.erase(0, skip_mark.size());
      result.outcome = Outcome::skipped;
    }
  }
  trace_causes(results);
  return results;
}

std::string conformance_text(const std::vector<CheckResult>& results) {
  std::string text;
  for (const auto& [name, outcome, found, expected, remedy, cause] : results) {
    if (outcome != Outcome::failed || !cause.empty()) continue;
    text += concat("FAILED  ", name, "\n          found:    ", printable(found),
                   "\n          expected: ", expected, "\n          to fix:   ", remedy, "\n");
    std::vector<std::string> effects;
    for (const CheckResult& other : results) {
      if (other.cause == name) effects.push_back(other.name);
    }
    if (!effects.empty()) {
      text += concat("          these may fail only for that: ", join(effects), "\n");
    }
  }
  for (const CheckResult& result : results) {
    if (result.outcome == Outcome::passed) text += concat("ok      ", result.name, "\n");
    if (result.outcome == Outcome::skipped) {
      text += concat("skip    ", result.name, " (", result.found, ")\n");
    }
  }
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(results, outcome, &CheckResult::outcome);
  };
  return concat(text, "\nchecks passed: ", count(Outcome::passed),
                "; failed: ", count(Outcome::failed), "; not applicable: ", count(Outcome::skipped),
                "\n");
}

}  // namespace ordkit::lab

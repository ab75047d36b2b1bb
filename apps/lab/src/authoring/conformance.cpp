#include "ordkit/lab/conformance.hpp"

#include <algorithm>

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
  }
  return results;
}

std::string conformance_text(const std::vector<CheckResult>& results) {
  std::string text;
  for (const auto& [name, outcome, found, expected, remedy] : results) {
    if (outcome == Outcome::passed) text += concat("ok      ", name, "\n");
    if (outcome == Outcome::skipped) text += concat("skip    ", name, " (", found, ")\n");
    if (outcome == Outcome::failed) {
      text += concat("FAILED  ", name, "\n          found:    ", printable(found),
                     "\n          expected: ", expected, "\n          to fix:   ", remedy, "\n");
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

#include <regex>
#include <set>

#include "support/files.hpp"
#include "support/host.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

/// In a process of its own, as a user runs it: checks fork, which a threaded test should not.
Outcome check(const std::string& plugin) {
  return run_ordkit({"check", plugin, "--plugin-dir", built_path("fixtures/plugins")});
}

class EachPlugin : public testing::TestWithParam<std::string> {};

TEST_P(EachPlugin, PassesEveryCheck) {
  const Outcome outcome = check(GetParam());
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_P(EachPlugin, ExportsOneSymbolAndLinksNothingOfOurs) {
  for (const std::string& set : supported_instruction_sets()) {
    const std::string library = Registry(plugin_folders(), set).get(GetParam())->path;
    EXPECT_EQ(
        Process({"nm", "--dynamic", "--defined-only", "--format=just-symbols", library}).wait().out,
        "ordkit_plugin_v1\n");
    std::vector<std::string> needed =
        split(Process({"readelf", "--dynamic", library}).wait().out, '\n');
    std::erase_if(
        needed, [](const std::string& line) { return line.find("(NEEDED)") == std::string::npos; });
    ASSERT_FALSE(needed.empty());
    // A plugin's file name has no "lib" before it.
    EXPECT_THAT(needed, testing::Each(testing::AllOf(testing::ContainsRegex("\\[(lib|ld-)"),
                                                     testing::Not(testing::HasSubstr("ordkit")))));
  }
}

std::vector<std::string> shipped_names() {
  std::vector<std::string> names;
  for (const Descriptor& about : shipped_plugins()) names.push_back(about.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Shipped, EachPlugin, testing::ValuesIn(shipped_names()));

TEST(Conformance, EveryCheckCanFail) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"faulty(bad-sum)", "valid outputs"},
      {"leaky-folds", "valid outputs"},
      {"reversed-cuts", "valid outputs"},
      {"wrong-gradient", "gradient"},
      {"faulty(forgets)", "save and load"},
      {"faulty(reversed)", "direction"},
      {"faulty(unseeded)", "same seed"},
      {"faulty(batch)", "one row"},
      {"faulty(racy)", "concurrent prediction"},
      {"faulty(ignores-weights)", "weights"},
      {"faulty(falls)", "monotone columns"},
      {"faulty(bad-interval)", "intervals"},
      {"faulty(no-missing)", "missing values"},
      {"faulty(no-categories)", "categories"},
      {"faulty(codes-as-numbers)", "unseen categories"},
      {"faulty(all-levels)", "absent levels"},
      {"faulty(three-levels)", "two levels"},
      {"faulty(needs-spread)", "constant column"},
      {"careless-c", "truncated state"},
      {"faulty(crashes-at-bound)", "parameters"},
      {"faulty(deaf)", "cancelling"}};
  std::set<std::string> covered;
  for (const auto& [spec, name] : faults) {
    const Outcome outcome = check(spec);
    EXPECT_EQ(outcome.status, 1) << spec;
    EXPECT_THAT(outcome.out, mentions("FAILED  " + name + "\n", "expected:", "to fix:")) << spec;
    covered.insert(name);
  }
  EXPECT_THAT(check("conformal(corn(epochs=2))").out, mentions("ok      intervals\n"));
  EXPECT_THAT(check("corn").out, mentions("ok      gradient\n"));
  EXPECT_THAT(check("faulty").out,
              mentions(concat("passed: ", covered.size() - 2, "; failed: 0; not applicable: 2")));
  EXPECT_EQ(check(built_path("fixtures/plugins/plain-c.so")).status, 0);
  EXPECT_EQ(check("composite-c").status, 0);
}

TEST(Conformance, AGradientIsTriedAtEachEndOfATuningRange) {
  EXPECT_THAT(check("wrong-gradient(factor=1,hidden=[8],epochs=2)").out,
              mentions("FAILED  gradient", "with factor=2"));
}

TEST(Conformance, OneDefectIsOneFailureThatNamesItsEffects) {
  for (const auto& [spec, cause] :
       {std::pair{"faulty(throws)", "valid outputs"}, {"wrong-gradient", "gradient"}}) {
    const std::string text = check(spec).out;
    EXPECT_THAT(text, testing::StartsWith(concat("FAILED  ", cause, "\n")));
    EXPECT_EQ(text.rfind("FAILED"), 0) << text;
    EXPECT_THAT(text, testing::ContainsRegex("may fail only for that: .*save and load"));
  }
}

TEST(Shipped, PluginsUseOnlyWhatOutsideAuthorsAreShown) {
  const std::regex ours(R"j(#include "(ordkit/.*|.*/src/.*)")j");
  const std::regex shown(R"(ordkit/(sdk/)?[a-z_]*\.hpp)");
  std::size_t includes = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(source_path("../plugins"))) {
    if (!entry.is_regular_file()) continue;
    for (const std::string& line : split(read(entry.path()), '\n')) {
      if (std::smatch found; std::regex_match(line, found, ours)) {
        EXPECT_TRUE(std::regex_match(found[1].str(), shown)) << entry.path() << ": " << line;
        ++includes;
      }
    }
  }
  EXPECT_GT(includes, shipped_plugins().size());
}

}  // namespace
}  // namespace ordkit::test

#include "ordkit/host/registry.hpp"

#include "support/files.hpp"
#include "support/host.hpp"

namespace ordkit::test {
namespace {

namespace fs = std::filesystem;

fs::path shipped(const std::string& name) { return plugin_folders().front() / (name + ".so"); }

TEST(Registry, NamesAndSkipsFilesThatAreNoPlugins) {
  const Scratch folder;
  const std::string library = read(shipped("round"));
  folder.write("notes.so",
               "only some text, but long enough to be taken for the header of a library");
  folder.write("empty.so", "");
  folder.write("half.so", library.substr(0, library.size() / 2));
  folder.write("nearly.so", library.substr(0, library.size() - 100));
  folder.write("renamed.so", library);
  for (const char* name : {"newer-table.so", "newer-symbol.so"}) {
    fs::copy(built_path("fixtures/unusable") / name, folder / name);
  }

  const Registry registry(plugin_folders({folder.path()}));
  EXPECT_THAT(
      registry.problems({folder.path()}),
      testing::ElementsAre(
          mentions("empty.so", "not a whole"), mentions("half.so", "not a whole"),
          mentions("nearly.so", "not a whole"), mentions("newer-symbol.so", "another ABI version"),
          mentions("newer-table.so", "ABI version 2"), mentions("notes.so", "not a whole"),
          mentions("renamed.so", "round.so")));
  EXPECT_EQ(registry.all().size(), Registry(plugin_folders()).all().size());
  EXPECT_THAT(error_of([&] { static_cast<void>(registry.get("half")); }),
              mentions("half.so is skipped"));
}

TEST(Registry, TwoFilesWithOneNameAreAnErrorThatNamesBoth) {
  const Scratch folder;
  fs::copy(shipped("round"), folder / "round.so");
  EXPECT_THAT(error_of([&] { const Registry registry(plugin_folders({folder.path()})); }),
              mentions(shipped("round").string(), folder / "round.so"));
  EXPECT_TRUE(Registry({folder.path(), folder.path() / "."}).has("round"));
}

TEST(Registry, OpensTheBestBuildUpToTheCap) {
  for (const std::string& set : supported_instruction_sets()) {
    const Registry registry(plugin_folders(), set);
    const fs::path tuned = plugin_folders().front() / set / "knn.so";
    EXPECT_EQ(registry.get("knn")->path, fs::exists(tuned) ? tuned : shipped("knn"));
    EXPECT_EQ(registry.get("round")->path, shipped("round"));
  }
  EXPECT_THAT(error_of([] { const Registry registry(plugin_folders(), "x86-64-v9"); }),
              mentions("ORDKIT_ISA", "baseline"));
}

}  // namespace
}  // namespace ordkit::test

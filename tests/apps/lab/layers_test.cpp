// Dependencies point one way, as docs/architecture.md draws them.
#include <map>
#include <regex>

#include "support/files.hpp"
#include "support/host.hpp"

namespace ordkit::test {
namespace {

namespace fs = std::filesystem;

/// A folder of the lab may include itself and those of a lower height.
const std::map<std::string, int>& heights() {
  static const std::map<std::string, int> of_folder{
      {"text", 0},    {"io", 1},      {"frame", 1},      {"render", 2},
      {"sources", 2}, {"table", 3},   {"model", 4},      {"serve", 5},
      {"explain", 5}, {"compare", 6}, {"experiment", 7}, {"authoring", 3}};
  return of_folder;
}

/// A public header belongs to the folder that has the source of its name.
std::string folder_of(const fs::path& file) {
  const std::map<std::string, std::string> without_source{
      {"limits", "text"}, {"output", "io"}, {"render", "render"}};
  if (!file.string().starts_with("ordkit/lab/")) return *file.begin();
  if (without_source.contains(file.stem())) return without_source.at(file.stem());
  for (const auto& [folder, height] : heights()) {
    if (fs::exists(source_path("../apps/lab/src") / folder / file.stem().concat(".cpp"))) {
      return folder;
    }
  }
  return "nowhere";
}

TEST(Layers, NoIncludeInTheLabRunsBackward) {
  const std::regex include(R"re(#include "((?!ordkit/)[^"]+|ordkit/lab/[^"]+)")re");
  int includes = 0;
  for (const fs::path& root :
       {source_path("../apps/lab/src"), source_path("../apps/lab/include")}) {
    for (const fs::path& file : fs::recursive_directory_iterator(root)) {
      if (!fs::is_regular_file(file)) continue;
      const std::string from = folder_of(file.lexically_relative(root));
      const std::string text = read(file);
      for (std::sregex_iterator found(text.begin(), text.end(), include), end; found != end;
           ++found) {
        const std::string to = folder_of(found->str(1));
        EXPECT_TRUE(to == from || heights().at(to) < heights().at(from)) << file << found->str();
        ++includes;
      }
    }
  }
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace ordkit::test

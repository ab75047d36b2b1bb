#include "ordkit/lab/starter.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "io/resources.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/output.hpp"

namespace ordkit::lab {
namespace {

/// The name goes into C++, CMake, a file name and specs, so it keeps to what all of them take.
void check_name(const std::string& name, const Registry& registry) {
  constexpr std::size_t longest = 40;
  if (name.empty() || name.size() > longest ||
      std::islower(static_cast<unsigned char>(name[0])) == 0 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw UsageError(quote(name),
                     " cannot name a plugin; start with a small letter, and use up to ", longest,
                     " small letters, digits, hyphens and underscores");
  }
  if (registry.has(name)) throw UsageError("a plugin named ", quote(name), " is installed already");
}

struct Starter {
  std::string kind;
  std::string_view noun;
  std::string_view usage;
  std::string_view linking;
};

const Starter& starter_for(std::string_view kind) {
  static const std::array<Starter, 7> starters{
      {{"regressor", "regressor", "--models @NAME@+dijkstra", ""},
       {"mapper", "mapper", "--models knn+@NAME@", ""},
       {"model", "model", "--models @NAME@", ""},
       {"splitter", "splitter", "--split @NAME@", ""},
       {"network", "network head", "--models @NAME@ corn", " TUNED LINK ordkit::neural"},
       {"boosting", "boosting loss", "--models @NAME@ ordinal-boost", " TUNED LINK ordkit::trees"},
       {"search", "search strategy", "--models '@NAME@(knn+round)' 'tuned(knn+round)'",
        " LINK ordkit::search"}}};
  std::vector<std::string> kinds(starters.size());
  std::ranges::transform(starters, kinds.begin(), &Starter::kind);
  return starters.at(parse_enum<std::size_t>("kind", kind, kinds));
}

}  // namespace

std::string write_starter(const std::string& name, std::string_view kind,
                          const std::filesystem::path& parent, const Registry& registry) {
  const Starter& starter = starter_for(kind);
  check_name(name, registry);
  const std::filesystem::path folder = parent / name;
  if (std::filesystem::exists(folder)) {
    throw UsageError(quote(name), " exists already; choose another name, or remove it");
  }
  std::filesystem::create_directory(folder);

  const std::string usage = fill_in(starter.usage, {{"NAME", name}});
  const std::map<std::string_view, std::string_view> values{
      {"NAME", name}, {"KIND", starter.noun}, {"LINKING", starter.linking}, {"USAGE", usage}};
  write_file(folder / (name + ".cpp"), fill_in(resource(starter.kind + ".cpp"), values));
  write_file(folder / "CMakeLists.txt", fill_in(resource("CMakeLists.txt.in"), values));
  write_file(folder / "README.md", fill_in(resource("README.md.in"), values));
  return concat("Wrote the ", starter.noun, " ", name, "/", name,
                ".cpp. To build and check it:\n\n  cd ", name,
                "\n  cmake -B build && cmake --build build -j\n  ordkit check build/plugins/", name,
                ".so\n");
}

}  // namespace ordkit::lab

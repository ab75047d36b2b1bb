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

std::string usage_of(const std::string& name, Kind kind) {
  const std::array<std::string, kind_names.size()> options{
      concat("--models ", name, "+dijkstra"), concat("--models knn+", name),
      concat("--models ", name), concat("--split ", name)};
  return options[static_cast<std::size_t>(kind)];
}

}  // namespace

std::string write_starter(const std::string& name, Kind kind, const std::filesystem::path& parent,
                          const Registry& registry) {
  check_name(name, registry);
  const std::filesystem::path folder = parent / name;
  if (std::filesystem::exists(folder)) {
    throw UsageError(quote(name), " exists already; choose another name, or remove it");
  }
  std::filesystem::create_directory(folder);

  const std::string usage = usage_of(name, kind);
  const std::map<std::string_view, std::string_view> values{
      {"NAME", name}, {"KIND", name_of(kind)}, {"USAGE", usage}};
  write_file(folder / (name + ".cpp"), fill_in(resource(concat(name_of(kind), ".cpp")), values));
  write_file(folder / "CMakeLists.txt", fill_in(resource("CMakeLists.txt.in"), values));
  write_file(folder / "README.md", fill_in(resource("README.md.in"), values));
  return concat("Wrote the ", name_of(kind), " ", name, "/", name,
                ".cpp. To build and check it:\n\n  cd ", name,
                "\n  cmake -B build && cmake --build build\n  ordkit check build/plugins/", name,
                ".so\n");
}

}  // namespace ordkit::lab

#include "loader.hpp"

#include <dlfcn.h>

#include <boost/dll/library_info.hpp>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

namespace ordkit {
namespace {

namespace dll = boost::dll;

constexpr const char* entry_point = "ordkit_plugin_v1";
/// What every plugin of this ABI version has, whatever is added later.
constexpr std::size_t first_table_size = offsetof(ordkit_plugin, destroy) + sizeof(void (*)());

/// dlopen dies of SIGBUS on a truncated library. The section table is last in the file, so a file
/// whose table can be read is whole.
void check_whole(const std::filesystem::path& file) {
  try {
    if (!dll::library_info(file).sections().empty()) return;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): one message serves all causes
  }
  throw Error("it is not a whole shared library for this machine");
}

dll::shared_library open_for_good(const std::filesystem::path& file) {
  const auto never_unload = static_cast<dll::load_mode::type>(RTLD_NODELETE);
  try {
    return dll::shared_library(
        file, dll::load_mode::rtld_now | dll::load_mode::rtld_local | never_unload);
  } catch (const std::exception& failure) {
    throw Error(failure.what());
  }
}

void check_functions(const ordkit_plugin& table, Kind kind) {
  const bool complete = kind == Kind::splitter
                            ? table.split != nullptr
                            : table.fit != nullptr && table.load != nullptr &&
                                  table.predict != nullptr && table.save != nullptr &&
                                  table.destroy != nullptr;
  if (!complete) throw Error("its table lacks a function that every ", name_of(kind), " needs");
}

}  // namespace

Plugin open_plugin(const std::filesystem::path& file) {
  check_whole(file);
  const dll::shared_library library = open_for_good(file);
  if (!library.has(entry_point)) {
    throw Error("it does not export ", entry_point,
                ", so it is no plugin or was built for another ABI version");
  }
  const ordkit_plugin* table = library.get<const ordkit_plugin*()>(entry_point)();
  if (table == nullptr) throw Error("it failed while declaring its parameters");
  if (table->abi_version != ORDKIT_ABI_VERSION) {
    throw Error("it was built for ABI version ", table->abi_version, " and this host has version ",
                int{ORDKIT_ABI_VERSION});
  }
  if (table->size < first_table_size || table->descriptor == nullptr) {
    throw Error("its table is incomplete");
  }

  Plugin plugin{.descriptor = parse_descriptor(table->descriptor),
                .path = file,
                .table = abi::current(table)};
  if (plugin.descriptor.name != file.stem()) {
    throw Error("it holds '", plugin.descriptor.name, "', so it must be named ",
                plugin.descriptor.name, ".so");
  }
  check_functions(plugin.table, plugin.descriptor.kind);
  return plugin;
}

std::filesystem::path library_folder() {
  return std::filesystem::canonical(dll::this_line_location()).parent_path();
}

}  // namespace ordkit

// Opens one plugin library.
#pragma once

#include <filesystem>

#include "ordkit/host/registry.hpp"

namespace ordkit {

/// `file` is absolute. Throws `Error` with the reason if it is no usable plugin.
Plugin open_plugin(const std::filesystem::path& file);

/// The folder that the core library was loaded from.
std::filesystem::path library_folder();

}  // namespace ordkit

// Starts a new plugin from the SDK's templates.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ordkit/host/registry.hpp"

namespace ordkit::lab {

/// Makes the folder `parent`/`name`, with a working method. Gives the commands to run next.
std::string write_starter(const std::string& name, std::string_view kind,
                          const std::filesystem::path& parent, const Registry& registry);

}  // namespace ordkit::lab

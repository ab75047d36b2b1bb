// Carries out a command.
#pragma once

#include "arguments.hpp"
#include "console.hpp"

namespace ordkit::cli {

/// False if part of the work failed, which the console has been told.
bool execute(const Arguments& arguments, Console& console);

}  // namespace ordkit::cli

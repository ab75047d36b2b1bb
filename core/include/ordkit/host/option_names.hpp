// The libraries and plugins name an option by its flag, as in "list them with --levels". A host
// that has no such flags puts its own words in their place.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace ordkit {

/// From a flag, such as "--weight", to the host's words for it, such as "sample_weight".
using OptionNames = std::map<std::string, std::string, std::less<>>;

/// Replaces each flag that `names` has, together with a quoted value that follows it. Other text in
/// quotes is the user's own, and stays.
std::string reword(std::string_view message, const OptionNames& names);

}  // namespace ordkit

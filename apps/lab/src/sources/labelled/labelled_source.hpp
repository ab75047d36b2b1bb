// A table in a file of Stata, SPSS or SAS, with its value labels and its declared missing codes.
#pragma once

#include <memory>

#include "sources/formats.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

std::unique_ptr<Source> open_labelled(Input input, Format format, const ReadOptions& options);

}  // namespace ordkit::lab

// What the host checks on the way into a component and on the way out. Each throws `Error`.
#pragma once

#include <cstddef>
#include <span>

#include "ordkit/abi.h"
#include "ordkit/host/descriptor.hpp"
#include "ordkit/interfaces.hpp"

namespace ordkit {

void check_features(std::span<const double> features);
void check_input(const Dataset& data, const Descriptor& component);

/// Fills the outputs with values that `check_output` refuses, so none can be left unwritten.
void poison_output(const ordkit_batch& batch);
void check_output(const ordkit_batch& batch);

void check_split(const Split& split, std::size_t rows);

}  // namespace ordkit

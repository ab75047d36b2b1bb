// Trains a network by mini-batches, and stops early on rows that it holds out.
#pragma once

#include "common/neural/head.hpp"
#include "common/neural/inputs.hpp"
#include "common/neural/network.hpp"
#include "ordkit/context.hpp"
#include "ordkit/report.hpp"

namespace ordkit::neural {

/// Leaves the best weights in `network`, and reports the learning curve. Throws if it diverges.
Report train(Network& network, const Loss& loss, const Inputs& inputs,
             const NetworkOptions& options, const Dataset& data, const Context& context);

}  // namespace ordkit::neural

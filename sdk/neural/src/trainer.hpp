// Trains a network by mini-batches, and stops early on rows that it holds out.
#pragma once

#include "ordkit/context.hpp"
#include "ordkit/neural/head.hpp"
#include "ordkit/neural/inputs.hpp"
#include "ordkit/neural/network.hpp"
#include "ordkit/report.hpp"

namespace ordkit::neural {

/// Leaves the best weights in `network`, and reports the learning curve. Throws if it diverges.
Report train(Network& network, const Head& head, const Inputs& inputs, NetworkOptions options,
             const Dataset& data, const EncodedRows& encoded, const Context& context);

}  // namespace ordkit::neural

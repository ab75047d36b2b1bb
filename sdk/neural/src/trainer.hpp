// Trains a network by mini-batches, and stops early on rows that it holds out.
#pragma once

#include "ordkit/context.hpp"
#include "ordkit/neural/head.hpp"
#include "ordkit/neural/inputs.hpp"
#include "ordkit/neural/network.hpp"
#include "ordkit/report.hpp"

namespace ordkit::neural {

/// Leaves the last weights in `network`, or with early stopping the best epoch's. Reports the
/// learning curve, and throws if training diverges.
Report train(Network& network, const Head& head, const Inputs& inputs, NetworkOptions options,
             const Dataset& data, const EncodedRows& encoded, const Context& context);

}  // namespace ordkit::neural

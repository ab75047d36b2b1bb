// Everything for writing a plugin.
#pragma once

// IWYU pragma: begin_exports
#include "ordkit/components.hpp"
#include "ordkit/interfaces.hpp"
#include "ordkit/scratch.hpp"
#include "ordkit/sdk/conformal.hpp"
#include "ordkit/sdk/copies.hpp"
#include "ordkit/sdk/cuts.hpp"
#include "ordkit/sdk/encoded_rows.hpp"
#include "ordkit/sdk/export.hpp"
#include "ordkit/sdk/folds.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/metrics.hpp"
#include "ordkit/sdk/parameters.hpp"
#include "ordkit/sdk/probabilities.hpp"
#include "ordkit/sdk/random.hpp"
#include "ordkit/sdk/scaler.hpp"
#include "ordkit/sdk/signs.hpp"
#include "ordkit/sdk/subset.hpp"
#include "ordkit/wording.hpp"
// IWYU pragma: end_exports

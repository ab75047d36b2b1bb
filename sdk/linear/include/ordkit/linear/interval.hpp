// The log-probability log(F(a) - F(b)) that a row's latent value lies between its two cuts.
#pragma once

#include "ordkit/linear/block.hpp"
#include "ordkit/linear/link.hpp"

namespace ordkit::linear {

/// A row of the highest level has no upper cut, and one of the lowest has no lower. Those are
/// empty.
struct CutPair {
  RowValues upper{}, lower{};
  bool has_one_width = false;  ///< upper - lower is the same in every row.
};

struct IntervalDerivatives {
  /// The last two are worked out only `with_third`.
  IntervalDerivatives(Link link, const CutPair& interval, bool with_third = false);

  RowValues log_p, by_upper, by_lower;
  RowValues upper_upper, lower_lower, upper_lower;  ///< Second derivatives, negated.
  /// Of the curvature as both cuts move together: upper_upper + lower_lower + 2 upper_lower.
  RowValues curvature_by_upper, curvature_by_lower;

private:
  void fill_logistic(const CutPair& interval, bool with_third);
  void fill_row(Link link, Index row, double lower, double upper, bool with_third);
};

}  // namespace ordkit::linear

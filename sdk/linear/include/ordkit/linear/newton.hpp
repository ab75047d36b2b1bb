// Maximises a likelihood by Newton's method with a line search, or by BFGS if it gives no Hessian.
#pragma once

#include "ordkit/linear/likelihood.hpp"

namespace ordkit::linear {

struct Search {
  VectorXd penalties{};  ///< The value falls by half of each, times its parameter's square.
  /// 1 for each parameter that must come to rest. A cut in a wide gap between two levels' rows can
  /// move far and gain nothing, so it need not.
  VectorXd must_settle{};
  double total_weight = 1;
  MatrixXd projection{};   ///< Onto the space to stay within, or empty.
  MatrixXd information{};  ///< A first guess, for BFGS.
  std::any memo{};
  bool wants_only_value = false;  ///< It then stops a step or two sooner.
};

struct Maximum {
  VectorXd point{};
  Derivatives derivatives{};  ///< With the penalty.
  double log_likelihood = 0;  ///< Without it.
  std::size_t steps = 0;
  bool has_converged = false;
  VectorXd drift{};  ///< The last step. If there is no maximum, the way to infinity.
};

/// With no penalty.
Search search_for(const Layout& layout, double total_weight);

Derivatives penalised(const Likelihood& likelihood, const VectorXd& point,
                      const VectorXd& penalties, const std::any& memo, const Context& context);

Maximum maximise(const Likelihood& likelihood, VectorXd start, const Search& search,
                 const Context& context);

}  // namespace ordkit::linear

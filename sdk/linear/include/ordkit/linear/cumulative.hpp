// The cumulative link model: F^-1(P(y <= k)) = (theta_k + n.b_k - x.w) / exp(s.z).
#pragma once

#include "ordkit/linear/likelihood.hpp"

namespace ordkit::linear {

class Cumulative final : public RowLikelihood {
public:
  Cumulative(const Design& design, Link link);
  /// On a coarser scale, or with other roles for the inputs. `pools` gives each level's new one.
  Cumulative(const Design& design, Link link, Layout layout, std::vector<Index> pools);

  [[nodiscard]] VectorXd start() const override;
  void differentiate(const Block& block, const VectorXd& point, RowDerivatives& out) const override;

private:
  Link link_;
  Layout layout_;
  std::vector<Index> pools_;
};

}  // namespace ordkit::linear

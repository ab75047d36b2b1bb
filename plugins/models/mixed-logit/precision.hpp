// H = I + L Z' W Z L, the precision of the standardised effects given the rows, as a sparse
// Cholesky factor: diagonal for the head, and dense for each part of the tail. L holds the
// deviations.
#pragma once

#include <vector>

#include "groups.hpp"

namespace ordkit::linear {

/// What the gradient needs of H^-1.
struct Leverages {
  std::vector<ArrayXd> by_factor;  ///< For each row z of Z: the entry of H^-1 L z at its effect.
  VectorXd variances;              ///< The diagonal.
};

class Precision {
public:
  Precision(const Groups& groups, const ArrayXd& curvatures, VectorXd deviations);

  [[nodiscard]] bool is_positive_definite() const;
  [[nodiscard]] double log_determinant() const;
  [[nodiscard]] VectorXd solve(VectorXd right) const;
  [[nodiscard]] Leverages leverages(const Context& context) const;

private:
  /// Calls `visit(link, effect)` for the links of one group of the head.
  template <class Visit>
  void for_links(Index group, const Visit& visit) const;
  [[nodiscard]] double deviation(std::size_t factor) const {
    return deviations_[static_cast<Index>(factor)];
  }
  [[nodiscard]] Index place(Index effect) const { return groups_.place_in_part[effect]; }
  [[nodiscard]] std::size_t part(Index effect) const { return groups_.part_of[effect]; }

  const Groups& groups_;
  const Factor& head_;
  VectorXd deviations_;
  ArrayXd diagonal_;            ///< Of the head.
  std::vector<double> ratios_;  ///< By link: its entry of H, over the diagonal's.
  std::vector<Cholesky> parts_;
};

}  // namespace ordkit::linear

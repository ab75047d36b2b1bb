// A likelihood's maximum, and what is known of its error.
#pragma once

#include <optional>
#include <string>

#include "ordkit/linear/newton.hpp"

namespace ordkit::linear {

struct Covariance {
  MatrixXd matrix{};
  /// Finite for a sandwich, which does not trust the likelihood: one less than its clusters.
  double degrees = infinity;

  [[nodiscard]] bool is_sandwich() const { return degrees < infinity; }
};

/// What likelihoods are compared by. Under separation, it is the height that the likelihood
/// approaches as the slopes run off, so that no test depends on the penalty that holds them back.
struct Supremum {
  Search search{};  ///< Without that penalty.
  double value = 0;
  double log_likelihood = 0;
};

struct Fit {
  /// Maximises, with the penalty `l2` on every slope. Slopes that have no finite estimate get a
  /// small penalty of their own.
  static Fit of(const Likelihood& likelihood, const Design& design, double l2,
                const Context& context);

  /// Call it once `maximum` is final.
  void find_supremum(const Context& context);

  [[nodiscard]] const VectorXd& point() const { return maximum.point; }
  [[nodiscard]] bool is_separated(Index parameter) const {
    return search.penalties[parameter] > l2;
  }

  [[nodiscard]] bool is_thin(Index parameter) const {
    return parameter < design.layout.size() &&
           std::ranges::count(thin, design.layout.input_of(parameter)) > 0;
  }

  const Likelihood& likelihood;
  const Design& design;
  double l2 = 0;
  Search search{};
  Maximum maximum{};
  Supremum supremum{};
  std::string separation{};  ///< A sentence, if there is any.
  VectorXd escape{};         ///< The way in which the likelihood then rises for ever.
  std::optional<Covariance> covariance{};
  std::vector<Index> thin{};  ///< See `thin_inputs`.
};

/// For a sandwich: the rows' groups, or with sampling weights and no groups, each row. Otherwise
/// nothing.
std::optional<Clusters> clusters_of(const Design& design);

/// Inputs of two values whose slope rests on a few of the clusters, such as a rare category's. The
/// fit leaves those next to no residual, so a sandwich gives the slope far too small an error.
std::vector<Index> thin_inputs(const Design& design, const Clusters& clusters,
                               const Context& context);

/// The inverse of the information. Nothing unless that is positive definite.
std::optional<Covariance> covariance_from(const MatrixXd& information, const Context& context);

/// That, or with clusters the sandwich, times G / (G - 1). Nothing if there is only one cluster.
std::optional<Covariance> covariance_of(const RowLikelihood& likelihood, const VectorXd& point,
                                        const Derivatives& there,
                                        const std::optional<Clusters>& clusters,
                                        const Context& context);

}  // namespace ordkit::linear

#include "ordkit/linear/fit.hpp"

#include <set>

#include "ordkit/sdk/row_sets.hpp"

namespace ordkit::linear {
namespace {

constexpr double rescue_l2 = 0.1;

/// Penalises the slopes that are on their way to infinity, and adds the leaders to `names`.
void rein_in(Fit& fit, std::vector<std::string>& names) {
  const VectorXd speeds = fit.maximum.drift.cwiseAbs();
  for (Index j = 0; j < speeds.size(); ++j) {
    if (fit.search.must_settle[j] == 0 || speeds[j] < speeds.maxCoeff() / 1'000) continue;
    fit.search.penalties[j] = rescue_l2;
    const std::string& name = fit.design.label(fit.design.layout.input_of(j)).name;
    if (speeds[j] >= speeds.maxCoeff() / 4 && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
}

}  // namespace

Fit Fit::of(const Likelihood& likelihood, const Design& design, double l2, const Context& context) {
  constexpr int most_rounds = 4;
  Fit fit{likelihood, design, l2, search_for(design.layout, design.total_weight())};
  fit.search.penalties = l2 * fit.search.must_settle;
  fit.maximum = maximise(likelihood, likelihood.start(), fit.search, context);
  std::vector<std::string> names;
  for (int round = 1; round <= most_rounds && !fit.maximum.has_converged && l2 < rescue_l2;
       ++round) {
    rein_in(fit, names);
    if (round == most_rounds) fit.search.penalties = rescue_l2 * fit.search.must_settle;
    fit.maximum = maximise(likelihood, likelihood.start(), fit.search, context);
  }
  if (!fit.maximum.has_converged) {
    throw Error("Newton's method diverged; try ",
                design.layout.nominal.size() > 1 || !design.layout.scale.empty()
                    ? "fewer nominal or scale terms, or "
                    : "",
                "a larger l2");
  }
  if (!names.empty()) {
    fit.separation = concat(join(names), names.size() == 1 ? " separates" : " separate",
                            " the levels, so no finite maximum-likelihood estimate exists; such "
                            "slopes get the penalty l2=",
                            rescue_l2, ", and no standard error");
  }
  return fit;
}

std::optional<Clusters> clusters_of(const Design& design) {
  const Dataset& data = design.data();
  if (data.groups.empty()) {
    if (data.weights.empty() || weights_are_counts(data)) return std::nullopt;
    return Clusters{.count = design.rows.size()};
  }
  const RowSets groups =
      RowSets::by(design.rows.size(), [&](std::size_t i) { return data.groups[design.rows[i]]; });
  Clusters clusters{std::vector<std::uint32_t>(data.rows()), groups.count()};
  for (std::size_t i = 0; i < design.rows.size(); ++i)
    clusters.of_row[design.rows[i]] = groups.of_row[i];
  return clusters;
}

std::optional<Covariance> covariance_from(const MatrixXd& information, const Context& context) {
  const Cholesky factor(information);
  if (!factor.is_positive_definite()) return std::nullopt;
  return Covariance{factor.inverse(context)};
}

std::optional<Covariance> covariance_of(const RowLikelihood& likelihood, const VectorXd& point,
                                        const Derivatives& there,
                                        const std::optional<Clusters>& clusters,
                                        const Context& context) {
  std::optional<Covariance> bread = covariance_from(there.information, context);
  if (!bread || !clusters) return bread;
  if (clusters->count < 2) return std::nullopt;
  const auto count = static_cast<double>(clusters->count);
  MatrixXd meat = likelihood.score_products(point, *clusters, context);
  // Away from the maximum, as in a score test, the clusters' scores do not average 0.
  meat.noalias() -= there.gradient * (there.gradient / count).transpose();
  return Covariance{sandwich(bread->matrix, meat) * (count / (count - 1)), count - 1};
}

}  // namespace ordkit::linear

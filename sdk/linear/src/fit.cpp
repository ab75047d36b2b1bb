#include "ordkit/linear/fit.hpp"

#include "ordkit/sdk/row_sets.hpp"

namespace ordkit::linear {
namespace {

constexpr double rescue_l2 = 0.1;

/// Names the inputs whose slopes diverge fastest under separation. If all of a factor's diverge the
/// same way, it names the reference category in their place.
std::vector<std::string> leaders(const Fit& fit) {
  std::vector<std::string> names;
  const double fastest = fit.escape.cwiseProduct(fit.search.must_settle).lpNorm<Eigen::Infinity>();
  for (const Term& term : fit.design.terms.list) {
    std::vector<std::string> found;
    double direction = 0;
    for (const Index input : term.inputs) {
      for (const Index j : fit.design.layout.parameters_of(input)) {
        if (std::abs(fit.escape[j]) < fastest / 4) continue;
        found.push_back(fit.design.label(input).name);
        direction += std::copysign(1, fit.escape[j]);
        break;
      }
    }
    if (found.size() > 1 && std::abs(direction) == static_cast<double>(term.inputs.size()) &&
        term.symbols.size() == 1 && term.symbols[0].transform == Transform::factor) {
      found = {"the reference of " + term.name};
    }
    names.insert(names.end(), found.begin(), found.end());
  }
  return names;
}

/// Penalises the slopes that are on their way to infinity.
void rein_in(Fit& fit) {
  const VectorXd speeds = fit.maximum.drift.cwiseProduct(fit.search.must_settle).cwiseAbs();
  if (speeds.maxCoeff() > 0) fit.escape += fit.maximum.drift / speeds.maxCoeff();
  for (Index j = 0; j < speeds.size(); ++j) {
    if (fit.search.must_settle[j] > 0 && speeds[j] >= speeds.maxCoeff() / 1'000) {
      fit.search.penalties[j] = rescue_l2;
    }
  }
}

}  // namespace

Fit Fit::of(const Likelihood& likelihood, const Design& design, double l2, const Context& context) {
  constexpr int most_rounds = 4;
  Fit fit{likelihood, design, l2, search_for(design.layout, design.total_weight())};
  fit.search.penalties = l2 * fit.search.must_settle;
  fit.maximum = maximise(likelihood, likelihood.start(), fit.search, context);
  fit.escape = VectorXd::Zero(fit.point().size());
  for (int round = 1; round <= most_rounds && !fit.maximum.has_converged && l2 < rescue_l2;
       ++round) {
    rein_in(fit);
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
  if (fit.search.penalties.maxCoeff() > l2) {
    const std::vector<std::string> names = leaders(fit);
    fit.separation = concat(join(names), names.size() == 1 ? " separates" : " separate",
                            " the levels, so no finite maximum-likelihood estimate exists; such "
                            "slopes get the penalty l2=",
                            rescue_l2, ", and no standard error");
  }
  fit.find_supremum(context);
  return fit;
}

void Fit::find_supremum(const Context& context) {
  supremum = {search, maximum.derivatives.value, maximum.log_likelihood};
  if (separation.empty()) return;
  // Nominal slopes keep their penalty, since cuts that cross would make the likelihood too high.
  Search freed = search;
  freed.penalties.segment(design.layout.location_start(), std::ssize(design.layout.location))
      .setConstant(l2);
  freed.information = maximum.derivatives.information;
  freed.memo = maximum.derivatives.memo;
  freed.wants_only_value = true;
  const Maximum limit = maximise(likelihood, point(), freed, context);
  if (limit.has_converged) supremum = {freed, limit.derivatives.value, limit.log_likelihood};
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
  for (std::size_t i = 0; i < design.rows.size(); ++i) {
    clusters.of_row[design.rows[i]] = groups.of_row[i];
  }
  return clusters;
}

/// A cluster's share in a slope is its partial leverage. Their effective number is 1 over the sum
/// of the squared shares.
std::vector<Index> thin_inputs(const Design& design, const Clusters& clusters,
                               const Context& context) {
  const double fewest = std::min(6.0, static_cast<double>(clusters.count) / 4);
  std::vector<Index> mean = design.layout.nominal;
  mean.insert(mean.end(), design.layout.location.begin(), design.layout.location.end());
  std::vector<Index> spread{0};
  spread.insert(spread.end(), design.layout.scale.begin(), design.layout.scale.end());
  std::vector<Index> thin;
  for (const std::vector<Index>& inputs : {mean, spread}) {
    const MatrixXd inverse = Cholesky(design.gram(inputs, inputs)).inverse(context);
    std::vector<Index> found(inputs.size());
    context.parallel_for(inputs.size(), [&](std::size_t j) {
      if (!design.label(inputs[j]).has_two_values) return;
      const auto place = static_cast<Index>(j);
      ArrayXd shares = ArrayXd::Zero(
          static_cast<Index>(clusters.of_row.empty() ? design.data().rows() : clusters.count));
      for (const Block& block : design.blocks) {
        const RowValues leverages = block.weights *
                                    block.combine(inputs, &inverse(0, place)).square() /
                                    inverse(place, place);
        for (Index i = 0; i < block.size(); ++i) {
          shares[clusters.of_row.empty() ? block.rows[i] : clusters.of_row[block.rows[i]]] +=
              leverages[i];
        }
      }
      if (1 / shares.square().sum() < fewest) found[j] = inputs[j];
    });
    std::ranges::copy_if(found, std::back_inserter(thin), [](Index input) { return input > 0; });
  }
  return thin;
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

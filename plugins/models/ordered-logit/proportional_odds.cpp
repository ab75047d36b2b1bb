#include "proportional_odds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ordkit/linear.hpp"

namespace ordkit::linear {
namespace {

constexpr Index fewest_levels = 3;

/// Each level's pool. The lightest joins its lighter neighbour, until all have `least` of the
/// weight and there are at most `most`.
std::vector<Index> pool_levels(std::vector<double> weights, double least, Index most) {
  std::vector<Index> pools(weights.size());
  std::iota(pools.begin(), pools.end(), 0);
  while (weights.size() > 1) {
    auto lightest = std::ranges::min_element(weights);
    if (*lightest >= least && std::ssize(weights) <= most) break;
    const bool joins_next = lightest == weights.begin() ||
                            (lightest + 1 != weights.end() && lightest[1] < lightest[-1]);
    if (joins_next) ++lightest;
    lightest[-1] += *lightest;
    for (Index& pool : pools) pool -= pool >= lightest - weights.begin() ? 1 : 0;
    weights.erase(lightest);
  }
  return pools;
}

/// The fit's model on a pooled scale, with some of the location's inputs made nominal.
struct Alternative {
  Alternative(const Fit& fit, const std::vector<Index>& freed, const std::vector<Index>& pools)
      : layout(fit.design.layout) {
    const Layout& own = fit.design.layout;
    layout.cuts = pools.back();
    layout.nominal.insert(layout.nominal.end(), freed.begin(), freed.end());
    std::erase_if(layout.location,
                  [&](Index input) { return std::ranges::count(freed, input) > 0; });
    search = search_for(layout, fit.search.total_weight);
    null_point.resize(layout.size());

    std::vector<Index> first_of(fit.design.terms.inputs.width());
    for (Index j = own.size() - 1; j >= 0; --j) first_of[own.input_of(j)] = j;
    for (Index j = 0; j < layout.size(); ++j) {
      Index source = first_of[layout.input_of(j)];
      const bool is_freed = j < layout.location_start() && source >= own.location_start();
      if (source < own.location_start()) {
        source += own.cut_start(std::ranges::upper_bound(pools, j / std::ssize(layout.nominal)) -
                                pools.begin() - 1);
      }
      null_point[j] = is_freed ? -fit.point()[source] : fit.point()[source];
      search.penalties[j] = fit.search.penalties[source];
    }
  }

  Layout layout;
  Search search;
  VectorXd null_point;  ///< The fit's own estimates.
};

struct PooledTest {
  std::optional<Test> test{};
  Index levels = 0;
};

class Tester {
public:
  Tester(const TestedFit& tested, std::size_t terms)
      : tested_(tested),
        fit_(tested.fit),
        design_(fit_.design),
        by_likelihood_(tests_by_likelihood(fit_, tested.rule, 2 * terms)) {
    const Index width = design_.gram.rows();
    const auto add_fourth_powers = [&](const Block& block, ArrayXd& total) {
      for (Index j = 0; j < width; ++j) {
        total[j] += (block.weights * block.x.col(j).array().square().square()).sum();
      }
    };
    kurtoses_ = design_.sum(ArrayXd::Zero(width).eval(), width, tested.context, add_fourth_powers) *
                design_.total_weight() / design_.gram.diagonal().array().square();
    if (weights_are_counts(design_.data())) return;
    // Kish's effective sample size.
    const auto add_squares = [](const Block& block, double& total) {
      total += block.weights.square().sum();
    };
    weight_of_row_ = design_.sum(0.0, 1, tested.context, add_squares) / design_.total_weight();
  }

  [[nodiscard]] PooledTest test_term(const Term& term) const {
    if (term.role == Role::nominal) {
      const MatrixXd contrast = equal_slopes(term.inputs, design_.layout);
      if (contrast.rows() == 0) return {};
      return {test(fit_, {term.name, contrast}, by_likelihood_, tested_.context),
              design_.layout.cuts + 1};
    }
    std::vector<Index> freed = term.inputs;
    std::erase_if(freed, [&](Index input) {
      const std::vector<Index> slope = design_.layout.parameters_of(input);
      return slope.empty() || fit_.is_separated(slope[0]) || fit_.is_thin(slope[0]) ||
             pool_levels(design_.level_weights, least_weight(input), most_levels).back() + 1 <
                 fewest_levels;
    });
    if (freed.empty()) return {};
    double least = 0;
    for (const Index input : freed) least = std::max(least, least_weight(input));
    // A level that some category lacks gives the freed slopes no maximum. Pooling more may.
    for (Index most = affordable_levels(std::ssize(freed)); most >= fewest_levels;) {
      const std::vector<Index> pools = pool_levels(design_.level_weights, least, most);
      if (pools.back() + 1 < fewest_levels) break;
      if (auto found = test_freed(freed, pools)) return {std::move(found), pools.back() + 1};
      most = pools.back();
    }
    return {};
  }

private:
  static constexpr Index most_levels = 10;
  static constexpr double long_tail = 8;

  [[nodiscard]] bool has_long_tail(Index input) const {
    return !design_.label(input).has_two_values && kurtoses_[input] > long_tail;
  }

  /// An indicator's kurtosis is about one over its share of the rows, so this asks for five rows of
  /// a rare category at each level, as Cochran's rule does for a table of counts.
  [[nodiscard]] double least_weight(Index input) const {
    return 5 * (has_long_tail(input) ? long_tail : std::max(kurtoses_[input], 2.0)) *
           weight_of_row_;
  }

  /// The chi-squared limit needs many rows for each level, and a sandwich many clusters for each
  /// slope that it tests.
  [[nodiscard]] Index affordable_levels(Index inputs) const {
    constexpr std::size_t most_slopes = 300;
    const std::size_t slopes =
        std::min(tested_.clusters ? tested_.clusters->count / 10 : most_slopes, most_slopes);
    const double by_rows =
        std::min(design_.total_weight() / weight_of_row_ / 30, double{most_levels});
    return std::max(std::min(2 + static_cast<Index>(slopes) / inputs, static_cast<Index>(by_rows)),
                    fewest_levels);
  }

  [[nodiscard]] std::optional<Test> test_freed(const std::vector<Index>& freed,
                                               const std::vector<Index>& pools) const {
    const Context& context = tested_.context;
    const auto [layout, search, null_point] = Alternative(fit_, freed, pools);
    const Cumulative likelihood(design_, tested_.link, layout, pools);
    const MatrixXd contrast = equal_slopes(freed, layout);
    // Freed cuts cross far out in a tail, where the likelihood then misleads, so a sandwich is
    // taken.
    std::optional<Clusters> clusters = tested_.clusters;
    if (!clusters &&
        std::ranges::any_of(freed, [&](Index input) { return has_long_tail(input); })) {
      clusters = {.count = static_cast<std::size_t>(design_.total_weight())};
    }
    if (by_likelihood_ && !clusters) {
      const Maximum free = maximise(likelihood, null_point, search, context);
      if (!free.has_converged) return std::nullopt;
      return likelihood_ratio_test(likelihood, search, free, contrast, null_point, context);
    }
    // Wald's test after one step of Newton's method is the score test.
    const Derivatives there = penalised(likelihood, null_point, search.penalties, {}, context);
    const auto covariance = covariance_of(likelihood, null_point, there, clusters, context);
    if (!covariance) return std::nullopt;
    return wald_test(contrast, Cholesky(there.information).solve(there.gradient), *covariance,
                     "score");
  }

  const TestedFit& tested_;
  const Fit& fit_;
  const Design& design_;
  bool by_likelihood_;
  ArrayXd kurtoses_;
  double weight_of_row_ = 1;
};

}  // namespace

void report_proportional_odds(const TestedFit& tested, When when, Report& report) {
  constexpr double quick_work = 5e9;
  const Design& design = tested.fit.design;
  std::vector<Term> terms = design.terms.list;
  std::erase_if(terms,
                [](const Term& term) { return term.role == Role::scale || term.inputs.empty(); });
  if (when == When::never || design.layout.cuts < 2 || terms.empty()) return;
  const std::string title = tested.link == Link::logit ? "proportional odds" : "parallel slopes";
  const double for_each =
      static_cast<double>(design.rows.size()) * (std::pow(design.gram.rows(), 2) + 200) +
      2 * std::pow(design.layout.size(), 3);
  if (when == When::if_quick && static_cast<double>(terms.size()) * for_each > quick_work) {
    report.note(
        concat("The test of ", title, " takes long on so large a table; brant=always runs it."));
    return;
  }

  const Tester tester(tested, terms.size());
  std::vector<PooledTest> results(terms.size());
  tested.context.parallel_for(terms.size(),
                              [&](std::size_t t) { results[t] = tester.test_term(terms[t]); });

  std::vector<Report::Row> rows;
  std::vector<double> of_location;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    const auto& [test, levels] = results[t];
    const bool is_nominal = terms[t].role == Role::nominal;
    rows.push_back(test_row((is_nominal ? "nominal: " : "") + terms[t].name, test));
    rows.back().push_back(test ? JsonText(levels) : JsonText());
    if (test && !is_nominal) of_location.push_back(test->p);
  }
  if (std::ranges::none_of(results,
                           [](const PooledTest& result) { return result.test.has_value(); })) {
    report.note(concat("The rows", tested.clusters ? " or groups" : "",
                       " are too few for a test of ", title, "."));
    return;
  }
  const auto is_pooled = [&](const PooledTest& result) {
    return result.test && result.levels <= design.layout.cuts;
  };
  if (std::ranges::any_of(results, is_pooled)) {
    report.note(
        concat("To test ", title, ", neighbouring levels are pooled until each has rows enough."));
  }
  if (!of_location.empty()) {
    const double p =
        std::min(1.0, static_cast<double>(of_location.size()) * std::ranges::min(of_location));
    rows.push_back({"any term", {}, {}, p, "Bonferroni", {}});
    if (p < 0.05) {
      report.note(concat("The test rejects ", title,
                         "; the parameters nominal and scale are the remedies."));
    }
  }
  std::vector<std::string> columns = test_columns();
  columns.emplace_back("levels compared");
  report.table(title, columns, rows);
}

}  // namespace ordkit::linear

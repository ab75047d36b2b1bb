// The ordered forest of Lechner and Okasa (2019), after Frank and Hall (2001). A forest estimates
// each cumulative probability; their differences are clipped at 0 and scaled to sum to 1.
#include <numeric>

#include "ordkit/trees.hpp"

namespace ordkit::trees {
namespace {

/// 1[y > k] for each level k that has rows, the last aside. An absent level would repeat one.
std::vector<Target> indicators(const std::vector<std::size_t>& present, std::size_t levels) {
  std::vector<Target> targets(present.size() - 1);
  for (std::size_t f = 0; f < targets.size(); ++f) {
    targets[f].values.resize(present[f] + 1, 0);
    targets[f].values.resize(levels, 1);
  }
  return targets;
}

/// Mends negative shares by putting their running sums in order. Unlike clipping them, that keeps
/// each P(y > k) monotone in whatever all the forests are.
void sort_cumulative(std::span<double> shares, const std::vector<std::size_t>& present) {
  ScratchVector<double> sums(present.size());
  for (std::size_t k = 0; k < present.size(); ++k) sums[k] = shares[present[k]];
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  if (all_finite(sums)) std::ranges::sort(sums);
  std::adjacent_difference(sums.begin(), sums.end(), sums.begin());
  for (std::size_t k = 0; k < present.size(); ++k) shares[present[k]] = sums[k];
}

class OrderedForest final : public InPlaceModel {
public:
  static constexpr About about{.name = "ordered-forest",
                               .summary = "A forest for each cumulative probability",
                               .example = "ordered-forest(trees=50)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true,
                               .state_version = 2};

  struct Options {
    ForestOptions forest{.trees = 150};
    DecisionRule decision = DecisionRule::cost;

    void declare(Parameters& parameters) {
      forest.declare(parameters);
      declare_decision(parameters, decision);
    }
  };

  OrderedForest(const Options& options, const Dataset& data, const Context& context)
      : InPlaceModel(data.levels()),
        present_(present_levels(data)),
        decision_(options.decision, data),
        forests_(indicators(present_, levels()), options.forest, data, context),
        is_monotone_(data.has_directions()) {}

  OrderedForest(Reader& in, const Context& /*context*/)
      : InPlaceModel(in.levels()),
        present_(read_present_levels(in)),
        decision_(in),
        forests_(in, present_.size() - 1),
        is_monotone_(in.version() > 1 && in.read<bool>()) {}

  void save(Writer& out) const override { out.write(present_, decision_, forests_, is_monotone_); }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    // P(y <= k) is added to level k and taken from the next.
    std::ranges::fill(out.probabilities, 0);
    forests_.predict(features, context,
                     [&](std::size_t row, std::size_t f, std::span<const double> shares) {
                       const auto up_to = shares.first(present_[f] + 1);
                       const double cumulative = std::accumulate(up_to.begin(), up_to.end(), 0.0);
                       out.row(row)[present_[f]] += cumulative;
                       out.row(row)[present_[f + 1]] -= cumulative;
                     });
    for (std::size_t i = 0; i < features.rows(); ++i) {
      const std::span<double> p = out.row(i);
      p[present_.back()] += 1;
      if (is_monotone_) sort_cumulative(p, present_);
      double total = 0;
      for (double& share : p) total += share = std::max(share, 0.0);
      for (double& share : p) share /= total;
    }
    decision_.decide_in_place(out);
  }

  [[nodiscard]] Report report() const override {
    return forests_.report().scalar("forests", present_.size() - 1);
  }

private:
  std::vector<std::size_t> present_;
  Decision decision_;
  Forests forests_;
  bool is_monotone_;
};

}  // namespace
}  // namespace ordkit::trees

ORDKIT_EXPORT(ordkit::trees::OrderedForest)

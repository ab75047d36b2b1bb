// One forest whose splits reduce the ranked probability score (Epstein, 1969): the squared error
// summed over all the indicators 1[y > k]. Each leaf holds a distribution over the levels, so the
// cumulative probabilities cannot cross.
#include "ordkit/trees.hpp"

namespace ordkit::trees {
namespace {

class CumulativeForest final : public InPlaceModel {
public:
  static constexpr About about{.name = "cumulative-forest",
                               .summary = "One forest for all cumulative probabilities",
                               .example = "cumulative-forest(trees=100)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true,
                               .state_version = 2};

  struct Options {
    ForestOptions forest;
    DecisionRule decision = DecisionRule::cost;

    void declare(Parameters& parameters) {
      forest.declare(parameters);
      declare_decision(parameters, decision);
    }
  };

  CumulativeForest(const Options& options, const Dataset& data, const Context& context)
      : InPlaceModel(data.levels()),
        decision_(options.decision, data),
        forest_({Target{}}, options.forest, data, context) {}

  CumulativeForest(Reader& in, const Context& /*context*/)
      : InPlaceModel(in.levels()), decision_(in), forest_(in, 1) {}

  void save(Writer& out) const override { out.write(decision_, forest_); }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    forest_.predict(features, context,
                    [&](std::size_t row, std::size_t /*forest*/, std::span<const double> shares) {
                      std::ranges::copy(shares, out.row(row).begin());
                    });
    decision_.decide_in_place(out);
  }

  [[nodiscard]] Report report() const override { return forest_.report(); }

private:
  Decision decision_;
  Forests forest_;
};

}  // namespace
}  // namespace ordkit::trees

ORDKIT_EXPORT(ordkit::trees::CumulativeForest)

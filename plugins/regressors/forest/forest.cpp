// A regression forest: the mean level in a row's leaves. Breiman (2001), or with random splits,
// Geurts, Ernst and Wehenkel (2006).
#include <numeric>

#include "ordkit/trees.hpp"

namespace ordkit::trees {
namespace {

/// From 0 to 1, where floats are precise whatever the levels are.
Target level_target(std::span<const double> levels) {
  Target target;
  for (const double level : levels) {
    target.values.push_back(
        static_cast<float>((level - levels.front()) / (levels.back() - levels.front())));
  }
  return target;
}

class Forest final : public InPlaceRegressor {
public:
  static constexpr About about{.name = "forest",
                               .summary = "Random forest or extra trees",
                               .example = "forest(trees=100)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true,
                               .state_version = 2};
  using Options = ForestOptions;

  Forest(const Options& options, const Dataset& data, const Context& context)
      : levels_(data.level_values.begin(), data.level_values.end()),
        forest_({level_target(levels_)}, options, data, context) {}

  Forest(Reader& in, const Context& /*context*/)
      : levels_(in.vector<double>(in.levels())), forest_(in, 1) {}

  void save(Writer& out) const override { out.write(levels_, forest_); }

  void predict_into(MatrixView features, std::span<double> scores,
                    const Context& context) const override {
    forest_.predict(features, context,
                    [&](std::size_t row, std::size_t /*forest*/, std::span<const double> shares) {
                      scores[row] =
                          std::inner_product(shares.begin(), shares.end(), levels_.begin(), 0.0);
                    });
  }

  [[nodiscard]] Report report() const override { return forest_.report(); }

private:
  std::vector<double> levels_;
  Forests forest_;
};

}  // namespace
}  // namespace ordkit::trees

ORDKIT_EXPORT(ordkit::trees::Forest)

// One fold: a stratified share of the rows against the rest.
#include "ordkit/sdk.hpp"
#include "ordkit/sdk/stratified.hpp"

namespace ordkit {
namespace {

class Holdout final : public StratifiedSplitter {
public:
  static constexpr About about{
      .name = "holdout",
      .summary = "One stratified, shuffled split that keeps groups, dates and copies whole",
      .takes_categories = true};

  struct Options {
    double train = 0.7;

    void declare(Parameters& parameters) {
      parameters.real("train", train, "The share of rows to train on").range(0.01, 0.99);
    }
  };

  explicit Holdout(const Options& options)
      : StratifiedSplitter({1 - options.train, options.train}, 1) {}
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Holdout)

// Equal, stratified parts, each tested after training on the others.
#include "ordkit/sdk.hpp"
#include "ordkit/sdk/stratified.hpp"

namespace ordkit {
namespace {

class KFold final : public StratifiedSplitter {
public:
  static constexpr About about{
      .name = "kfold",
      .summary = "Stratified, shuffled folds that keep groups, dates and copies whole",
      .takes_categories = true};

  struct Options {
    std::size_t folds = 5;

    void declare(Parameters& parameters) {
      parameters.integer("folds", folds, "Folds").range(2, 100);
    }
  };

  explicit KFold(const Options& options)
      : StratifiedSplitter(std::vector<double>(options.folds, 1), options.folds) {}
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::KFold)

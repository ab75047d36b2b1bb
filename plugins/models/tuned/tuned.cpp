// Searches a model's ranges by TPE (Bergstra et al., 2011), from its defaults on.
#include "ordkit/search.hpp"

namespace ordkit::search {
namespace {

struct Tuned {
  static constexpr About about{.name = "tuned",
                               .summary = "Any model, with its parameters chosen on inner folds",
                               .example = "tuned(knn+round,trials=12)"};
  using Options = SearchOptions;

  static void search(Trials& trials, const Options& /*options*/) {
    Tpe tpe(trials.space(), trials.seed());
    while (trials.left() > 0) {
      tpe.tell(trials.history().back());
      trials.run(tpe.ask());
    }
  }
};

}  // namespace
}  // namespace ordkit::search

ORDKIT_EXPORT(ordkit::search::Model<ordkit::search::Tuned>)

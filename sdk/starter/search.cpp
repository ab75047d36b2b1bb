// Local search: each trial takes a random step from the best so far, and the steps shrink.
#include <ordkit/search.hpp>

namespace {
using namespace ordkit;
using namespace ordkit::search;

struct Method {
  static constexpr About about{.name = "@NAME@",
                               .summary = "Any model, tuned by local search",
                               .example = "@NAME@(knn+round,trials=12)"};

  struct Options : SearchOptions {
    double step = 0.4;

    void declare(Parameters& p) {
      SearchOptions::declare(p);
      p.real("step", step, "The first step, as a share of each range").range(0.01, 1);
    }
  };

  static void search(Trials& trials, const Options& options) {
    Random random(trials.seed());
    while (trials.left() > 0) {
      const double share_left =
          static_cast<double>(trials.left()) / static_cast<double>(options.trials);
      const double step = options.step * std::sqrt(share_left);
      Point point = trials.best().point;
      for (std::size_t d = 0; d < point.size(); ++d) {
        const Dimension& range = trials.space()[d];
        point[d] = range.at(range.unit_of(point[d]) + step * random.normal());
      }
      trials.run(point);
    }
  }
};
}  // namespace

ORDKIT_EXPORT(search::Model<Method>)

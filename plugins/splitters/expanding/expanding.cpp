// Expanding windows (Tashman, 2000). The rows fall into `folds` + 1 periods of about equal size,
// and each period but the first is tested after training on everything earlier, or on a
// rolling window of it.
#include "ordkit/sdk.hpp"
#include "ordkit/sdk/timeline.hpp"

namespace ordkit {
namespace {

class Expanding final : public Splitter {
public:
  static constexpr About about{.name = "expanding",
                               .summary = "Tests consecutive periods, each trained on earlier rows",
                               .takes_categories = true};

  struct Options {
    std::size_t folds = 5;
    double gap = 0;
    double window = 0;

    void declare(Parameters& parameters) {
      parameters.integer("folds", folds, "Test periods").range(1, 100);
      parameters.real("gap", gap, "Days (or units of a numeric time) left out before each period")
          .range(0, 1e12);
      parameters.real("window", window, "Days (or units) before the gap to train on; 0 for all")
          .range(0, 1e12);
    }
  };

  explicit Expanding(const Options& options) : options_(options) {}

  [[nodiscard]] Split split(const Dataset& data, Purpose purpose,
                            const Context& /*context*/) const override {
    const Timeline timeline(data);
    timeline.require_dates(purpose == Purpose::inner ? 2 : options_.folds + 1);
    const std::size_t folds = std::min(options_.folds, timeline.dates() - 1);

    // Every period keeps at least one date.
    std::vector<std::size_t> starts{0};
    for (std::size_t period = 1; period <= folds; ++period) {
      const double share = static_cast<double>(period) / static_cast<double>(folds + 1);
      starts.push_back(
          timeline.date_after(share, starts.back() + 1, timeline.dates() - 1 - (folds - period)));
    }
    starts.push_back(timeline.dates());

    Split split;
    for (std::size_t period = 1; period <= folds; ++period) {
      const std::size_t known = timeline.dates_before(starts[period], options_.gap);
      if (known == 0) {
        throw Error("a gap of ", options_.gap, " leaves period ", period, " nothing to train on");
      }
      const std::size_t forgotten =
          options_.window > 0
              ? timeline.dates_before(starts[period], options_.gap + options_.window)
              : 0;
      if (forgotten == known) {
        throw Error("a window of ", options_.window, " days (or units of time) leaves period ",
                    period, " nothing to train on");
      }
      split.folds.push_back({.train = timeline.rows(forgotten, known),
                             .test = timeline.rows(starts[period], starts[period + 1])});
    }
    if (folds < options_.folds) {
      split.note = concat("The dates allowed only ", folds, " inner folds.");
    }
    divide_groups(split, data, purpose);
    return split;
  }

private:
  Options options_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Expanding)

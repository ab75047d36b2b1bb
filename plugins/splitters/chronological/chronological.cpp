// One fold: the earliest rows against the rest, divided between two dates.
#include "ordkit/sdk.hpp"
#include "ordkit/sdk/timeline.hpp"

namespace ordkit {
namespace {

class Chronological final : public Splitter {
public:
  static constexpr About about{.name = "chronological",
                               .summary = "Trains on the earliest rows and tests on the rest",
                               .takes_categories = true};

  struct Options {
    double train = 0.8;

    void declare(Parameters& parameters) {
      parameters.real("train", train, "The share of rows to train on").range(0.01, 0.99);
    }
  };

  explicit Chronological(const Options& options) : options_(options) {}

  [[nodiscard]] Split split(const Dataset& data, Purpose purpose,
                            const Context& /*context*/) const override {
    const Timeline timeline(data);
    timeline.require_dates(2);
    const std::size_t start = timeline.date_after(options_.train, 1, timeline.dates() - 1);
    Split split{.folds = {{.train = timeline.rows(0, start),
                           .test = timeline.rows(start, timeline.dates())}}};
    divide_groups(split, data, purpose);
    return split;
  }

private:
  Options options_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Chronological)

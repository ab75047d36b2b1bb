// Repeated random hold-out. It treats rows singly: to keep dates or groups whole, shuffle the
// distinct values of data.times or data.groups instead.
#include <ordkit/sdk.hpp>

namespace {
using namespace ordkit;

class Method final : public Splitter {
public:
  static constexpr About about{.name = "@NAME@", .summary = "Repeated random hold-out"};

  struct Options {
    std::size_t repeats = 3;
    double test = 0.25;
    void declare(Parameters& p) {
      p.integer("repeats", repeats, "Folds to make").range(1, 100);
      p.real("test", test, "The share of rows to test on").range(0.01, 0.5);
    }
  };

  explicit Method(const Options& options) : options_(options) {}

  Split split(const Dataset& data, Purpose /*purpose*/, const Context& /*context*/) const override {
    if (data.rows() < 2) throw Error("needs at least 2 rows");
    const auto tested = std::lround(std::ceil(options_.test * static_cast<double>(data.rows())));
    Split split;
    for (std::size_t repeat = 0; repeat < options_.repeats; ++repeat) {
      const auto order = Random(derive_seed(data.seed, repeat)).permutation(data.rows());
      const auto middle = order.begin() + tested;
      split.folds.push_back({.train = {middle, order.end()}, .test = {order.begin(), middle}});
    }
    return split;
  }

private:
  Options options_;
};
}  // namespace

ORDKIT_EXPORT(Method)

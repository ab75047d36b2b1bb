// Places the cuts so that each level is predicted as often as it occurs.
#include <ordkit/sdk.hpp>

namespace {
using namespace ordkit;

// StoredCuts holds, saves and loads the cuts, so a mapper only has to find them.
class Method final : public StoredCuts {
public:
  static constexpr About about{
      .name = "@NAME@", .summary = "Cuts that keep each level's share", .takes_weights = true};

  struct Options {
    double pull = 0;
    void declare(Parameters& p) {
      p.real("pull", pull, "How far to move the cuts toward plain rounding").range(0, 1).tune(0, 1);
    }
  };

  using StoredCuts::StoredCuts;
  Method(const Options& options, const Dataset& data, const Context& /*context*/)
      : StoredCuts(find_cuts(options, data)) {}

  Report report() const override { return Report().scalar("lowest cut", cuts().front()); }

private:
  static std::vector<double> find_cuts(const Options& options, const Dataset& data) {
    std::vector<std::pair<double, double>> rows;
    rows.reserve(data.rows());
    for (std::size_t i = 0; i < data.rows(); ++i) {
      rows.emplace_back(data.scores()[i], data.weight(i));
    }
    std::ranges::sort(rows);

    const std::vector<double> totals = level_weights(data);
    std::vector<double> cuts = cuts_at(data.level_values, 0.5);
    std::size_t next = 0;
    double owed = 0;  // Weight that still belongs below the cut.
    for (std::size_t k = 0; k < cuts.size(); ++k) {
      owed += totals[k];
      while (next + 1 < rows.size() && owed > 0) owed -= rows[next++].second;
      cuts[k] = (1 - options.pull) * rows[next].first + options.pull * cuts[k];
    }
    return cuts;
  }
};
}  // namespace

ORDKIT_EXPORT(Method)

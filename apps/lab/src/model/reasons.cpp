#include "ordkit/lab/reasons.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "ordkit/sdk/random.hpp"

namespace ordkit::lab {
namespace {

/// For one row, where the values are sampled.
constexpr std::size_t usual_predictions = 512;

std::size_t pairs_of_orders(std::size_t players) {
  return std::max<std::size_t>(usual_predictions / (2 * players), 4);
}

/// An empty cell counts as a category, as it does for the models.
double typical_cell(const ColumnSummary& summary) {
  if (!summary.quantiles.empty()) return summary.median();
  const std::vector<double>& counts = summary.category_counts;
  if (counts.empty()) return missing_value;
  const auto commonest = std::ranges::max_element(counts);
  const double share = *commonest / std::reduce(counts.begin(), counts.end());
  if (summary.missing_share > share * (1 - summary.missing_share)) return missing_value;
  return static_cast<double>(commonest - counts.begin());
}

}  // namespace

std::vector<double> expected_levels(const Model& model, MatrixView features,
                                    const Context& context) {
  const auto [ranks, probabilities] = model.component().predict(features, context);
  const std::vector<double>& values = model.levels().values;
  std::vector<double> expected(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    expected[i] = probabilities.rows() == 0 ? values[static_cast<std::size_t>(ranks[i])]
                                            : std::inner_product(values.begin(), values.end(),
                                                                 probabilities.row(i).begin(), 0.0);
  }
  return expected;
}

/// The players are the columns in which one row differs from the typical row. A coalition is worth
/// the expected level of the typical row with those columns changed.
class Reasons::Game {
public:
  Game(const Reasons& reasons, std::span<const double> row, const Context& context)
      : reasons_(reasons), row_(row), context_(context), mixed_(reasons.typical_) {}

  void write_values(std::span<double> out) {
    std::vector<std::size_t> players = all_rows(out.size());
    std::erase_if(players, [&](std::size_t c) { return !plays(c); });
    if (players.size() <= most_exact) {
      by_coalitions(players, out);
    } else {
      by_orders(players.size(), out);
    }
  }

private:
  [[nodiscard]] bool plays(std::size_t c) const {
    const double own = row_[reasons_.columns_[c]];
    const double typical = reasons_.typical_[reasons_.columns_[c]];
    return own != typical && !(std::isnan(own) && std::isnan(typical));
  }

  void set(std::size_t c, bool is_in) {
    const std::size_t j = reasons_.columns_[c];
    mixed_[j] = is_in ? row_[j] : reasons_.typical_[j];
  }

  /// Asks for the worth of the present coalition. They are predicted many at a time.
  void ask() {
    constexpr std::size_t cells_at_once = 1U << 18U;
    waiting_.insert(waiting_.end(), mixed_.begin(), mixed_.end());
    if (waiting_.size() >= cells_at_once) collect();
  }

  void collect() {
    const MatrixView rows(waiting_.data(), waiting_.size() / mixed_.size(), mixed_.size());
    const std::vector<double> worths = expected_levels(reasons_.model_, rows, context_);
    worths_.insert(worths_.end(), worths.begin(), worths.end());
    waiting_.clear();
  }

  void by_coalitions(const std::vector<std::size_t>& players, std::span<double> out) {
    const std::size_t count = players.size();
    for (std::size_t coalition = 0; coalition >> count == 0; ++coalition) {
      for (std::size_t p = 0; p < count; ++p) set(players[p], ((coalition >> p) & 1U) != 0);
      ask();
    }
    collect();
    // The share of all orders in which a player follows exactly one given set of that size.
    std::vector<double> shares(count, 1 / static_cast<double>(count));
    for (std::size_t size = 1; size < count; ++size) {
      shares[size] =
          shares[size - 1] * static_cast<double>(size) / static_cast<double>(count - size);
    }
    for (std::size_t coalition = 0; coalition < worths_.size(); ++coalition) {
      for (std::size_t p = 0; p < count; ++p) {
        const std::size_t joined = coalition | std::size_t{1} << p;
        if (joined == coalition) continue;
        out[players[p]] += shares[static_cast<std::size_t>(std::popcount(coalition))] *
                           (worths_[joined] - worths_[coalition]);
      }
    }
  }

  /// The players join in a random order, and then leave in it. Such a pair is exact wherever no
  /// more than two columns interact (Mitchell et al., 2022).
  void by_orders(std::size_t players, std::span<double> out) {
    const auto orders = std::span(reasons_.orders_).first(pairs_of_orders(players));
    const auto each_move = [&](const auto& visit) {
      for (const std::vector<std::size_t>& order : orders) {
        for (const bool joins : {true, false}) {
          for (const std::size_t c : order) {
            if (plays(c)) visit(c, joins);
          }
        }
      }
    };
    ask();
    each_move([&](std::size_t c, bool joins) {
      set(c, joins);
      ask();
    });
    collect();
    auto before = worths_.begin();
    each_move([&](std::size_t c, bool joins) {
      out[c] += (joins ? 1 : -1) * (before[1] - before[0]) / static_cast<double>(2 * orders.size());
      ++before;
    });
  }

  const Reasons& reasons_;
  std::span<const double> row_;
  const Context& context_;
  std::vector<double> mixed_;
  std::vector<double> waiting_;
  std::vector<double> worths_;
};

Reasons::Reasons(const Model& model, std::uint64_t seed, const Context& context) : model_(model) {
  model.require_summaries("a row's reasons need");
  for (std::size_t j = 0; j < model.schema().size(); ++j) {
    typical_.push_back(typical_cell(model.summaries()[j]));
    if (model.schema()[j].is_used) columns_.push_back(j);
  }
  base_ = expected_levels(model, {typical_.data(), 1, typical_.size()}, context)[0];
  Random random(seed);
  while (orders_.size() < pairs_of_orders(most_exact + 1)) {
    orders_.push_back(random.permutation(columns_.size()));
  }
}

std::vector<std::string> Reasons::names() const {
  std::vector<std::string> all = used_names(model_.schema());
  std::string spare = "base_column";
  while (std::ranges::count(all, spare) > 0) spare += '_';
  std::ranges::replace(all, "base", spare);
  all.insert(all.begin(), "base");
  return all;
}

Matrix Reasons::of(MatrixView features, const Context& context) const {
  Matrix values(features.rows(), columns_.size());
  context.parallel_for(features.rows(), [&](std::size_t i) {
    Game(*this, features.row(i), context).write_values(values.row(i));
  });
  return values;
}

}  // namespace ordkit::lab

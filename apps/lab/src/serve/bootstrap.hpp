// How much a score would vary on other rows. Rows are added up in bundles, which are then drawn
// with replacement, so that neither time nor memory grows with the rows.
#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ordkit/host/json.hpp"
#include "ordkit/sdk/metrics.hpp"

namespace ordkit::lab {

class Bootstrap {
public:
  static constexpr std::size_t most_bundles = 1'000;
  static constexpr std::size_t resamples = 1'000;

  /// `losses` are those of one row.
  void add(std::size_t bundle, Rank truth, Rank predicted, const Losses& losses, double weight);
  void add(const Bootstrap& other);
  /// For a scale that has grown: rank k becomes `ranks[k]`.
  void move_ranks(std::span<const Rank> ranks);

  /// Those that have rows.
  [[nodiscard]] std::size_t bundles() const;
  /// Of all the rows, in the order that `Outcomes` takes.
  [[nodiscard]] std::vector<ConfusionCell> cells() const;
  [[nodiscard]] Losses losses() const;

  /// Calls `use(resample, outcomes)` for each, from several threads. The draws depend only on the
  /// seed and on which bundles have rows.
  void resample(std::uint64_t seed, const Context& context,
                const std::function<void(std::size_t, const Outcomes&)>& use) const;

private:
  struct Key {
    std::uint16_t truth, predicted;
    std::uint32_t bundle;

    auto operator<=>(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(Key key) const;
  };
  struct Bundle {
    bool has_rows = false;
    Losses losses{};
  };

  [[nodiscard]] std::vector<std::pair<Key, double>> sorted() const;

  tsl::robin_map<Key, double, Hash> weights_;
  std::vector<Bundle> bundles_;
};

/// [true rank, predicted rank, weight] for each.
Json confusion_json(std::span<const ConfusionCell> cells);

/// With n - 1 degrees of freedom, so it needs two values.
double standard_deviation(std::span<const double> sample);

/// Half the width of a 95% interval. NaN if the replicates cannot tell.
double bootstrap_margin(std::span<const double> replicates, std::size_t bundles);

}  // namespace ordkit::lab

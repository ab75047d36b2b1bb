// Copies of some of a dataset's rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/sdk/random.hpp"

namespace ordkit {

/// The items at `rows`. An absent column, such as no weights, stays empty.
template <class Range>
auto gather(const Range& items, std::span<const std::size_t> rows) {
  std::vector<std::ranges::range_value_t<Range>> picked;
  if (items.empty()) return picked;
  picked.reserve(rows.size());
  for (const std::size_t row : rows) picked.push_back(items[row]);
  return picked;
}

inline Matrix gather_rows(MatrixView matrix, std::span<const std::size_t> rows) {
  Matrix picked(rows.size(), matrix.columns());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(matrix.row(rows[i]), picked.row(i).begin());
  }
  return picked;
}

/// Owns its rows. The levels, costs and names stay borrowed from the whole.
class Subset {
public:
  Subset(const Dataset& whole, std::span<const std::size_t> rows)
      : whole_(whole),
        features_(gather_rows(whole.features, rows)),
        ranks_(gather(whole.ranks, rows)),
        weights_(gather(whole.weights, rows)),
        times_(gather(whole.times, rows)),
        groups_(gather(whole.groups, rows)) {}

  /// For a trial fit, whose report nobody reads. `task` sets its seed apart from its siblings'.
  [[nodiscard]] Dataset data(std::uint64_t task = 0) const& {
    Dataset data = whole_;
    data.features = features_;
    data.ranks = ranks_;
    data.weights = weights_;
    data.times = times_;
    data.groups = groups_;
    data.seed = derive_seed(whole_.seed, task);
    data.detailed = false;
    data.trial = true;
    return data;
  }
  void data(std::uint64_t task = 0) && = delete;

private:
  Dataset whole_;
  Matrix features_;
  std::vector<Rank> ranks_;
  std::vector<double> weights_;
  std::vector<std::int64_t> times_;
  std::vector<std::int64_t> groups_;
};

}  // namespace ordkit

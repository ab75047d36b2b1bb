// Copies of some of a dataset's rows, and the inner folds that choose them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ordkit/components.hpp"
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

  /// For a fit whose report nobody reads. `task` sets its seed apart from its siblings'.
  [[nodiscard]] Dataset data(std::uint64_t task = 0) const& {
    Dataset data = whole_;
    data.features = features_;
    data.ranks = ranks_;
    data.weights = weights_;
    data.times = times_;
    data.groups = groups_;
    data.seed = derive_seed(whole_.seed, task);
    data.detailed = false;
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

/// Fold f tests the rows that `fold_of_row` assigns to it, and trains on all others.
inline std::vector<Fold> folds_from(std::span<const std::size_t> fold_of_row, std::size_t count) {
  std::vector<Fold> folds(count);
  for (std::size_t f = 0; f < count; ++f) {
    for (std::size_t row = 0; row < fold_of_row.size(); ++row) {
      (fold_of_row[row] == f ? folds[f].test : folds[f].train).push_back(row);
    }
  }
  return folds;
}

/// Sets a random `share` of the rows aside, to stop training by. With too few, it sets none aside.
inline Fold hold_out(std::size_t rows, double share, std::uint64_t seed) {
  constexpr std::size_t fewest = 5;
  const auto wanted = static_cast<std::size_t>(share * static_cast<double>(rows));
  const std::vector<std::size_t> order = Random(seed).permutation(rows);
  Fold fold;
  for (std::size_t row = 0; row < rows; ++row) {
    (order[row] < wanted && wanted >= fewest ? fold.test : fold.train).push_back(row);
  }
  return fold;
}

/// Folds by the user's `--inner-split`. With a time splitter, some rows are in no test set.
inline Split inner_folds(const Dataset& data, const Context& context) {
  return split_rows(data.inner_split, data, Purpose::inner, context.part("", 0));
}

/// Fits `spec` on the training rows of fold `index`, as an equal share of the context's work.
template <class Interface>
auto fit_fold(const std::string& spec, const Dataset& data, const Split& split, std::size_t index,
              const Context& context) {
  const Subset train(data, split.folds[index].train);
  const double share = 1 / static_cast<double>(split.folds.size());
  return fit_component<Interface>(spec, train.data(index),
                                  context.part(concat("fold ", index + 1), share));
}

}  // namespace ordkit

// Folds that leak nothing, and fitting on them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ordkit/components.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/sdk/copies.hpp"
#include "ordkit/sdk/random.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit {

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

/// Sets about `share` of the rows aside at random, to stop training by. It takes whole groups and
/// copies, unless they are too large for that. With too few rows, it sets none aside.
inline Fold hold_out(const Dataset& data, double share, std::uint64_t seed) {
  constexpr std::size_t fewest = 5;
  const auto wanted = static_cast<std::size_t>(share * static_cast<double>(data.rows()));
  const auto divide = [&](const auto& is_held) {
    Fold fold;
    for (std::size_t row = 0; row < data.rows(); ++row) {
      (is_held(row) ? fold.test : fold.train).push_back(row);
    }
    return fold;
  };
  if (wanted < fewest) return divide([](std::size_t /*row*/) { return false; });

  if (const RowSets related = related_rows(data); !related.are_all_alone()) {
    const std::vector<std::size_t> sizes = related.sizes();
    std::vector<bool> is_held(sizes.size());
    std::size_t held_rows = 0;
    for (const std::size_t set : Random(seed).permutation(sizes.size())) {
      if (held_rows >= wanted || held_rows + sizes[set] > 2 * wanted) continue;
      is_held[set] = true;
      held_rows += sizes[set];
    }
    if (2 * held_rows > wanted) {
      return divide([&](std::size_t row) -> bool { return is_held[related.of_row[row]]; });
    }
  }

  const std::vector<std::size_t> order = Random(seed).permutation(data.rows());
  return divide([&](std::size_t row) { return order[row] < wanted; });
}

/// A splitter's folds, without the training rows that are copies of a test row. So a splitter that
/// cannot keep copies together, or does not know of them, leaks none.
inline Split make_folds(const std::string& spec, const Dataset& data, Purpose purpose,
                        const Context& context) {
  Split split = split_rows(spec, data, purpose, context);
  const Copies copies(data);
  if (!copies.exist()) return split;
  const RowSets sets = copies.sets();
  for (auto& [train, test] : split.folds) {
    std::vector<bool> is_tested(sets.count());
    for (const std::size_t row : test) is_tested[sets.of_row[row]] = true;
    const auto leaks = [&](std::size_t row) -> bool { return is_tested[sets.of_row[row]]; };
    if (!std::ranges::all_of(train, leaks)) {
      std::erase_if(train, leaks);
    } else if (purpose == Purpose::evaluation) {
      context.warn(
          "a fold's training rows are all copies of its test rows, so its scores hold only for "
          "known rows");
    }
  }
  return split;
}

/// Folds by the user's `--inner-split`. With a time splitter, some rows are in no test set.
inline Split inner_folds(const Dataset& data, const Context& context) {
  return make_folds(data.inner_split, data, Purpose::inner, context.part("", 0));
}

/// The last folds, which under a time splitter train on the most rows, until they test that many.
inline Split folds_holding_out(std::size_t enough_rows, Split split) {
  std::ranges::reverse(split.folds);
  std::size_t count = 0;
  for (std::size_t rows = 0; count < split.folds.size() && rows < enough_rows; ++count) {
    rows += split.folds[count].test.size();
  }
  split.folds.resize(count);
  return split;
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

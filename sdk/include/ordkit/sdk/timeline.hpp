// Rows in time order, for the splitters that train on the past and test on the future.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/error.hpp"
#include "ordkit/interfaces.hpp"
#include "ordkit/sdk/random.hpp"
#include "ordkit/sdk/row_sets.hpp"

namespace ordkit {

/// Dates are numbered from the earliest. Whole dates are all that it hands out.
class Timeline {
public:
  explicit Timeline(const Dataset& data) : order_(data.rows()) {
    if (data.times.empty()) throw Error("needs each row's time; name the column with --time");
    std::iota(order_.begin(), order_.end(), std::size_t{0});
    std::ranges::stable_sort(order_, {}, [&](std::size_t row) { return data.times[row]; });
    for (std::size_t i = 0; i < order_.size(); ++i) {
      if (i > 0 && data.times[order_[i]] == times_.back()) continue;
      times_.push_back(data.times[order_[i]]);
      starts_.push_back(i);
    }
    starts_.push_back(order_.size());
  }

  [[nodiscard]] std::size_t dates() const { return times_.size(); }

  void require_dates(std::size_t count) const {
    if (dates() >= count) return;
    throw Error("needs at least ", count, " distinct dates, but the rows have ", dates(),
                dates() > 1 ? "; ask for fewer folds, or use chronological" : "");
  }

  /// Of the dates `first` to `last`, the one with closest to `share` of all rows before it.
  [[nodiscard]] std::size_t date_after(double share, std::size_t first, std::size_t last) const {
    const auto miss = [&](std::size_t date) {
      return std::abs(static_cast<double>(starts_[date]) -
                      share * static_cast<double>(order_.size()));
    };
    while (first < last && miss(first + 1) < miss(first)) ++first;
    return first;
  }

  /// How many dates lie more than `gap` days before `date`.
  [[nodiscard]] std::size_t dates_before(std::size_t date, double gap) const {
    const double ticks = std::round(gap * ticks_per_time_unit);
    const auto is_before = [&](std::int64_t time) {
      // Unsigned, because the distance between two times may not fit a signed number.
      const auto distance =
          static_cast<std::uint64_t>(times_[date]) - static_cast<std::uint64_t>(time);
      return time < times_[date] && static_cast<double>(distance) > ticks;
    };
    return static_cast<std::size_t>(std::ranges::partition_point(times_, is_before) -
                                    times_.begin());
  }

  /// The rows of the dates from `first` up to `end`, in the table's order.
  [[nodiscard]] std::vector<std::size_t> rows(std::size_t first, std::size_t end) const {
    std::vector<std::size_t> found(order_.data() + starts_[first], order_.data() + starts_[end]);
    std::ranges::sort(found);
    return found;
  }

private:
  std::vector<std::size_t> order_;
  std::vector<std::int64_t> times_;
  std::vector<std::size_t> starts_;  ///< Where each date begins in `order_`, then the end.
};

/// Leaves no group on both sides of a fold. Of those that were, a third are only tested and the
/// rest only trained on; the next fold tests another third.
inline void divide_groups(Split& split, const Dataset& data, Purpose purpose) {
  constexpr std::size_t turns = 3;
  if (data.groups.empty()) return;
  const RowSets groups = RowSets::of_keys(data.rows(), data.groups);
  const std::vector<std::size_t> order = Random(data.seed).permutation(groups.count());
  std::size_t left_out = 0;
  for (std::size_t f = 0; f < split.folds.size(); ++f) {
    Fold& fold = split.folds[f];
    std::vector<bool> is_trained(groups.count());
    std::vector<bool> is_tested(groups.count());
    for (const std::size_t row : fold.train) is_trained[groups.of_row[row]] = true;
    for (const std::size_t row : fold.test) is_tested[groups.of_row[row]] = true;
    std::vector<std::size_t> shared = order;
    std::erase_if(shared,
                  [&](std::size_t group) { return !is_trained[group] || !is_tested[group]; });

    const auto divided = [&](std::size_t turn) {
      for (std::size_t i = 0; i < shared.size(); ++i) is_tested[shared[i]] = i % turns == turn;
      Fold part = fold;
      std::erase_if(part.train,
                    [&](std::size_t row) -> bool { return is_tested[groups.of_row[row]]; });
      std::erase_if(part.test, [&](std::size_t row) { return !is_tested[groups.of_row[row]]; });
      return part;
    };
    const auto has_empty_side = [](const Fold& part) {
      return part.train.empty() || part.test.empty();
    };
    Fold part = divided(f % turns);
    for (std::size_t turn = 0; turn < turns && has_empty_side(part); ++turn) part = divided(turn);
    if (!has_empty_side(part)) {
      left_out += fold.test.size() - part.test.size();
      fold = std::move(part);
    } else if (purpose == Purpose::evaluation) {
      throw Error("fold ", f + 1,
                  " has one group, which cannot be both trained and tested on; to "
                  "forecast known groups, leave out --group");
    }
  }
  if (left_out == 0) return;
  split.note += concat(split.note.empty() ? "" : " ",
                       "Groups that span periods are either trained or tested on, so ", left_out,
                       " later rows are not tested. To forecast known groups, leave out --group.");
}

}  // namespace ordkit

// Rows in time order, for the splitters that train on the past and test on the future.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/error.hpp"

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
    throw Error("needs at least ", count, " distinct dates, but the rows have ", dates());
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

}  // namespace ordkit

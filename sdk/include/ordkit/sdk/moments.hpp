// The statistics of numeric columns that scaling rests on.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "ordkit/dataset.hpp"

namespace ordkit {

/// Weighted, over the rows that have a value.
struct Moments {
  double weight = 0;
  double missing_weight = 0;
  double mean = 0;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  /// Deviations are raised to powers in units of the range, where they neither overflow nor vanish.
  double per_range = 0;  ///< 0 if the column is constant or wholly missing.
  double squares = 0;
  double fourth_powers = 0;

  /// One over the standard deviation, or 0 for a constant column.
  [[nodiscard]] double per_deviation() const {
    return squares > 0 ? per_range / std::sqrt(squares / weight) : per_range;
  }
  [[nodiscard]] double kurtosis() const {
    return squares > 0 ? fourth_powers / squares * (weight / squares) : 0;
  }
};

inline std::vector<Moments> column_moments(const Dataset& data) {
  std::vector<Moments> columns(data.columns());
  for (std::size_t i = 0; i < data.rows(); ++i) {
    const double weight = data.weight(i);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double value = data.features(i, j);
      Moments& column = columns[j];
      if (std::isnan(value)) {
        column.missing_weight += weight;
        continue;
      }
      column.weight += weight;
      column.mean += weight * value;
      column.low = std::min(column.low, value);
      column.high = std::max(column.high, value);
    }
  }
  for (Moments& column : columns) {
    if (column.weight == 0) column.low = column.high = 0;
    const bool varies = std::isnormal(column.high - column.low);
    column.mean = varies ? column.mean / column.weight : column.low;
    column.per_range = varies ? 1 / (column.high - column.low) : 0;
  }
  for (std::size_t i = 0; i < data.rows(); ++i) {
    const double weight = data.weight(i);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      Moments& column = columns[j];
      const double deviation = (data.features(i, j) - column.mean) * column.per_range;
      const double square = std::isnan(deviation) ? 0 : deviation * deviation;
      column.squares += weight * square;
      column.fourth_powers += weight * square * square;
    }
  }
  return columns;
}

/// A column's values, without the missing ones. Of more than `enough` rows, evenly spaced ones.
inline std::vector<double> column_values(const Dataset& data, std::size_t column,
                                         std::size_t enough) {
  std::vector<double> values;
  for (std::size_t i = 0; i < data.rows(); i += 1 + data.rows() / (enough + 1)) {
    if (!std::isnan(data.features(i, column))) values.push_back(data.features(i, column));
  }
  return values;
}

/// A centre and a spread that no few cells can move.
class RobustSpread {
public:
  /// With no values, the median is `otherwise`.
  explicit RobustSpread(std::vector<double> values, double otherwise = 0)
      : distances_(std::move(values)), median_(otherwise) {
    if (distances_.empty()) return;
    median_ = nth(distances_.size() / 2);
    // Left in, the zeros of a sparse column would hide its spread.
    std::erase(distances_, median_);
    for (double& value : distances_) value = std::abs(value - median_);
  }

  [[nodiscard]] double median() const { return median_; }

  /// How far from the median this share of the other values lie, at most. 0 if there are none.
  double distance(double share) {
    if (distances_.empty()) return 0;
    return nth(static_cast<std::size_t>(share * static_cast<double>(distances_.size() - 1)));
  }

private:
  double nth(std::size_t place) {
    const auto at = distances_.begin() + static_cast<std::ptrdiff_t>(place);
    std::ranges::nth_element(distances_, at);
    return *at;
  }

  std::vector<double> distances_;
  double median_;
};

struct Bounds {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  bool operator==(const Bounds&) const = default;
};

/// Outliers are cells over six times as far from the median as 19 in 20 are, and count only if they
/// hold most of the variance. Gives the range of the other cells, open on a side without outliers.
inline Bounds bounds_without_outliers(const Dataset& data, std::size_t column,
                                      const Moments& moments) {
  // A twentieth of the cells can hold half the variance only with a kurtosis of 20 / 2^2.
  if (moments.kurtosis() < 5) return {};
  RobustSpread spread(column_values(data, column, data.rows()));
  const double reach = 6 * spread.distance(0.95);
  Bounds ordinary{spread.median(), spread.median()};
  double outliers_squares = 0;
  for (std::size_t i = 0; i < data.rows(); ++i) {
    const double value = data.features(i, column);
    if (std::abs(value - spread.median()) > reach) {
      outliers_squares += data.weight(i) * std::pow((value - moments.mean) * moments.per_range, 2);
    } else if (!std::isnan(value)) {
      ordinary = {std::min(ordinary.low, value), std::max(ordinary.high, value)};
    }
  }
  if (2 * outliers_squares <= moments.squares) return {};
  return {ordinary.low > moments.low ? ordinary.low : Bounds{}.low,
          ordinary.high < moments.high ? ordinary.high : Bounds{}.high};
}

}  // namespace ordkit

// Imputes and scales features, from statistics of exactly the rows that a learner is given.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/matrix.hpp"
#include "ordkit/state.hpp"

namespace ordkit {

enum class Scaling : std::uint8_t {
  zscore,
  minmax,
  none,
  median,  ///< From the median, which also fills gaps. No outlier costs the rest their precision.
};

/// A missing value becomes its column's weighted mean. A constant column scales to 0.
class Scaler {
public:
  struct Column {
    double fill = 0;  ///< For a missing value.
    double origin = 0;
    double factor = 0;  ///< 0 if the column is constant or wholly missing.
  };

  /// Scaled values stop here, so that sums of their squares stay finite.
  template <class T>
  static constexpr double limit = sizeof(T) < sizeof(double) ? 1e12 : 1e100;

  explicit Scaler(const Dataset& data, Scaling scaling = Scaling::zscore) {
    const std::vector<Extent> extents = measure(data);
    for (const Extent& extent : extents) {
      const double range = extent.high - extent.low;
      const double only_value = extent.weight > 0 ? extent.low : 0;
      columns_.push_back(std::isnormal(range)
                             ? Column{extent.sum / extent.weight, extent.low, 1 / range}
                             : Column{only_value, only_value, 0});
    }
    if (scaling == Scaling::zscore) standardise(data, extents);
    if (scaling == Scaling::none) keep_units();
    if (scaling == Scaling::median) centre_on_medians(data);
  }

  explicit Scaler(Reader& in) : columns_(in.vector<Column>(in.columns())) {
    for (const auto& [fill, origin, factor] : columns_) {
      Reader::require(std::isfinite(fill) && std::isfinite(origin) && std::isfinite(factor),
                      "a column's scale is not finite");
    }
  }

  void save(Writer& out) const { out.write(columns_); }

  [[nodiscard]] std::span<const Column> columns() const { return columns_; }

  template <class T = double>
  [[nodiscard]] T apply(std::size_t column, double value) const {
    const auto& [fill, origin, factor] = columns_[column];
    const double scaled = ((std::isnan(value) ? fill : value) - origin) * factor;
    return static_cast<T>(std::min(limit<T>, std::max(-limit<T>, scaled)));
  }

  /// Writes one scaled row to `out`, as floats or doubles.
  template <class T>
  void apply(std::span<const double> row, T* out) const {
    for (std::size_t j = 0; j < row.size(); ++j) out[j] = apply<T>(j, row[j]);
  }

  [[nodiscard]] Matrix apply(MatrixView features) const {
    Matrix scaled(features.rows(), features.columns());
    for (std::size_t i = 0; i < features.rows(); ++i) apply(features.row(i), scaled.row(i).data());
    return scaled;
  }

private:
  struct Extent {
    double weight = 0;
    double sum = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
  };

  static std::vector<Extent> measure(const Dataset& data) {
    std::vector<Extent> extents(data.columns());
    for (std::size_t i = 0; i < data.rows(); ++i) {
      const double weight = data.weight(i);
      for (std::size_t j = 0; j < extents.size(); ++j) {
        const double value = data.features(i, j);
        if (std::isnan(value)) continue;
        Extent& extent = extents[j];
        extent.weight += weight;
        extent.sum += weight * value;
        extent.low = std::min(extent.low, value);
        extent.high = std::max(extent.high, value);
      }
    }
    return extents;
  }

  /// Deviations are squared in units of the range, where they neither overflow nor vanish.
  void standardise(const Dataset& data, std::span<const Extent> extents) {
    for (Column& column : columns_) column.origin = column.fill;
    std::vector<double> squares(columns_.size());
    for (std::size_t i = 0; i < data.rows(); ++i) {
      const double weight = data.weight(i);
      for (std::size_t j = 0; j < squares.size(); ++j) {
        const double deviation = apply(j, data.features(i, j));
        squares[j] += weight * deviation * deviation;
      }
    }
    for (std::size_t j = 0; j < squares.size(); ++j) {
      if (squares[j] > 0) columns_[j].factor /= std::sqrt(squares[j] / extents[j].weight);
    }
  }

  void centre_on_medians(const Dataset& data) {
    constexpr std::size_t enough_rows = 2'000;
    std::vector<double> values;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      values.clear();
      for (std::size_t i = 0; i < data.rows(); i += 1 + data.rows() / enough_rows) {
        if (!std::isnan(data.features(i, j))) values.push_back(data.features(i, j));
      }
      if (values.empty()) continue;
      const auto middle = values.begin() + std::ssize(values) / 2;
      std::ranges::nth_element(values, middle);
      columns_[j].fill = columns_[j].origin = *middle;
    }
  }

  void keep_units() {
    for (Column& column : columns_) {
      column.origin = 0;
      column.factor = column.factor > 0 ? 1 : 0;
    }
  }

  std::vector<Column> columns_;
};

}  // namespace ordkit

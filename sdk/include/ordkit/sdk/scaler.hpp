// Imputes and scales features, from statistics of exactly the rows that a learner is given.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/matrix.hpp"
#include "ordkit/sdk/moments.hpp"
#include "ordkit/state.hpp"

namespace ordkit {

enum class Scaling : std::uint8_t {
  zscore,
  minmax,
  none,
  median,    ///< From the median, by the range. No outlier costs the rest their precision.
  quantile,  ///< From the median, by the distance that holds 68%: z-scores, if the column is
             ///< normal.
};

/// A missing value becomes its column's weighted mean, or its median where that is the origin. A
/// constant column scales to 0.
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

  static Column fit_column(const Dataset& data, std::size_t column, const Moments& moments,
                           Scaling scaling) {
    const double mean = moments.mean;
    if (scaling == Scaling::zscore) return {mean, mean, moments.per_deviation()};
    if (scaling == Scaling::minmax) return {mean, moments.low, moments.per_range};
    if (scaling == Scaling::none) return {mean, 0, moments.per_range > 0 ? 1.0 : 0.0};
    constexpr std::size_t enough_rows = 2'000;
    RobustSpread spread(column_values(data, column, enough_rows), mean);
    const double unit = spread.distance(0.68);
    const double per_unit = std::isnormal(unit) ? 1 / unit : moments.per_range;
    // Over a range that a wild value has set, the others would be too small for a float.
    return {
        spread.median(), spread.median(),
        scaling == Scaling::quantile ? per_unit : std::max(moments.per_range, 1e-20 * per_unit)};
  }

  explicit Scaler(const Dataset& data, Scaling scaling = Scaling::zscore) {
    for (const Moments& moments : column_moments(data)) {
      columns_.push_back(fit_column(data, columns_.size(), moments, scaling));
    }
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
  std::vector<Column> columns_;
};

}  // namespace ordkit

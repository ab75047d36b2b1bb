// One parameter that a search may vary.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace ordkit::search {

struct Dimension {
  /// The value that lies that far along, from 0 to 1. Each whole number or choice gets an equal
  /// stretch, or with `log`, each ratio does.
  [[nodiscard]] double at(double unit) const {
    const double warped = std::lerp(start(), end(), unit);
    return nearest(log ? std::exp(warped) : warped);
  }
  /// The reverse.
  [[nodiscard]] double unit_of(double value) const {
    const double inside = std::clamp(value, lowest(), highest());
    return end() > start() ? (warp(inside) - start()) / (end() - start()) : 0.5;
  }
  /// The nearest value that it can take.
  [[nodiscard]] double nearest(double value) const {
    return std::clamp(is_discrete() ? std::round(value) : value, lowest(), highest());
  }

  double low = 0;
  double high = 1;
  bool log = false;
  bool integer = false;
  std::size_t choices = 0;  ///< If not 0, a value is the index of one of this many choices.
  std::string name{};       ///< Such as "knn.k".

private:
  [[nodiscard]] bool is_discrete() const { return integer || choices > 0; }
  [[nodiscard]] double lowest() const { return choices > 0 ? 0 : low; }
  [[nodiscard]] double highest() const {
    return choices > 0 ? static_cast<double>(choices - 1) : high;
  }
  [[nodiscard]] double warp(double value) const { return log ? std::log(value) : value; }
  [[nodiscard]] double start() const { return warp(lowest() - (is_discrete() ? 0.5 : 0)); }
  [[nodiscard]] double end() const { return warp(highest() + (is_discrete() ? 0.5 : 0)); }
};

/// A value for each dimension.
using Point = std::vector<double>;

struct Trial {
  Point point;
  double loss;  ///< Lower is better. It is infinite if the trial failed.
};

}  // namespace ordkit::search

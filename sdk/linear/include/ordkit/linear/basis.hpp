// Curves of one number, held as polynomials between breaks: R's poly and ns.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ordkit/state.hpp"

namespace ordkit::linear {

struct WeightedValue {
  double value = 0;
  double count = 1;

  auto operator<=>(const WeightedValue&) const = default;
};

class Basis {
public:
  /// Orthonormal over the values, which are sorted. Nothing if too few of them differ.
  static std::optional<Basis> polynomials(const std::vector<WeightedValue>& values,
                                          std::size_t degree);
  /// Cubic between knots at the quantiles of the sorted values, and straight beyond the outer ones.
  /// Nothing if knots coincide.
  static std::optional<Basis> natural_splines(const std::vector<WeightedValue>& values,
                                              std::size_t count);

  Basis() = default;
  explicit Basis(Reader& in);
  void save(Writer& out) const;

  [[nodiscard]] std::size_t width() const { return width_; }
  void write(double value, double* out) const;

private:
  std::size_t width_ = 0;
  std::size_t order_ = 0;             ///< The coefficients of one polynomial.
  double origin_ = 0, factor_ = 1;    ///< The polynomials are of z = (value - origin) * factor,
  std::vector<double> breaks_;        ///< less the break before their piece, or else the first.
  std::vector<double> coefficients_;  ///< By piece, then curve, then power.
};

}  // namespace ordkit::linear

// A number for each of several rows, on which a loss is written as plain arithmetic.
#pragma once

#include <type_traits>

#include "ordkit/simd/functions.hpp"

namespace ordkit::simd {

/// In single precision. A comparison gives 1 or 0, since the rows may differ: multiply by it, or
/// choose with `where`.
class Real {
public:
  Real() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Real(Number value) : lanes_(all(static_cast<float>(value))) {}
  explicit Real(Floats values) : lanes_(values) {}

  [[nodiscard]] Floats lanes() const { return lanes_; }
  explicit operator bool() const = delete;  // For `if`, use `where`.

  friend Real operator+(Real a, Real b) { return Real(a.lanes_ + b.lanes_); }
  friend Real operator-(Real a, Real b) { return Real(a.lanes_ - b.lanes_); }
  friend Real operator*(Real a, Real b) { return Real(a.lanes_ * b.lanes_); }
  friend Real operator/(Real a, Real b) { return Real(a.lanes_ / b.lanes_); }
  friend Real operator-(Real a) { return Real(-a.lanes_); }
  Real& operator+=(Real other) { return *this = *this + other; }
  Real& operator-=(Real other) { return *this = *this - other; }
  Real& operator*=(Real other) { return *this = *this * other; }
  Real& operator/=(Real other) { return *this = *this / other; }

  friend Real operator<(Real a, Real b) { return ones_at(a.lanes_ < b.lanes_); }
  friend Real operator<=(Real a, Real b) { return ones_at(a.lanes_ <= b.lanes_); }
  friend Real operator>(Real a, Real b) { return b < a; }
  friend Real operator>=(Real a, Real b) { return b <= a; }
  friend Real operator==(Real a, Real b) { return ones_at(a.lanes_ == b.lanes_); }
  friend Real operator!=(Real a, Real b) { return ones_at(a.lanes_ != b.lanes_); }

private:
  static Real ones_at(Ints mask) { return Real(mask != 0 ? all(1) : Floats{}); }

  Floats lanes_{};
};

inline Real where(Real condition, Real if_so, Real if_not) {
  return Real(condition.lanes() != 0 ? if_so.lanes() : if_not.lanes());
}
inline Real min(Real a, Real b) { return Real(min(a.lanes(), b.lanes())); }
inline Real max(Real a, Real b) { return Real(max(a.lanes(), b.lanes())); }
inline Real abs(Real x) { return Real(abs(x.lanes())); }
inline Real sqrt(Real x) { return Real(sqrt(x.lanes())); }
/// Its argument is held within -80 and 80.
inline Real exp(Real x) { return Real(exp(x.lanes())); }
/// Of 0, it is about -88.
inline Real log(Real x) { return Real(log(x.lanes())); }
/// As with std::pow, a negative base needs a whole power, and else gives NaN.
inline Real pow(Real base, Real power) {
  const Ints whole = __builtin_convertvector(power.lanes(), Ints);
  const Real sign = where(power == Real(__builtin_convertvector(whole, Floats)),
                          Real((whole & 1) != 0 ? all(-1) : all(1)), std::nanf(""));
  return where(base == 0, power == 0, where(base < 0, sign, 1) * exp(power * log(abs(base))));
}
inline Real sigmoid(Real x) { return Real(sigmoid(x.lanes())); }

/// Of sigmoid(z) against a target from 0 to 1. Its derivative is sigmoid(z) - target.
inline Real cross_entropy(Real z, Real target) {
  return max(z, 0) - z * target + log(1 + exp(-abs(z)));
}

}  // namespace ordkit::simd

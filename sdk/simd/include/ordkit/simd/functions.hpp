// Elementary functions on vectors of floats.
#pragma once

#include <bit>
#include <numbers>

#include "ordkit/simd/simd.hpp"

namespace ordkit::simd {

/// To about 2e-7 relative. Arguments are held within +-80, so no result is subnormal or infinite.
inline Floats exp(Floats x) {
  x = min(all(80), max(all(-80), x));
  // x = n ln 2 + r. Adding 1.5 * 2^23 rounds to a whole number, and leaves n in the low bits.
  constexpr float rounder = 0x1.8p23F;
  const Floats shifted = x * std::numbers::log2e_v<float> + rounder;
  const Floats n = shifted - rounder;
  constexpr float ln2_high = 355.0F / 512;  // Few bits, so that its product with n is exact.
  const Floats r = x - n * ln2_high + n * 2.12194440e-4F;
  Floats series = all(1.0F / 5040);
  for (const float term : {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
    series = multiply_add(series, r, all(term));
  }
  return series * std::bit_cast<Floats>((std::bit_cast<Words>(shifted) + 127U) << 23U);
}

/// Of positive, normal numbers, to about 2e-7 relative.
inline Floats log(Floats x) {
  // x = 2^n m, with m within a factor sqrt(2) of 1; log m = 2 atanh((m - 1) / (m + 1)).
  constexpr std::uint32_t root_half = 0x3f3504f3;
  const Words bits = std::bit_cast<Words>(x) + (0x3f800000 - root_half);
  const Floats n = std::bit_cast<Floats>((bits >> 23U) | 0x4b000000U) - (0x1p23F + 127);
  const auto m = std::bit_cast<Floats>((bits & 0x007fffffU) + root_half);
  const Floats s = (m - 1) / (m + 1);
  Floats series = all(2.0F / 9);
  for (const float term : {2.0F / 7, 2.0F / 5, 2.0F / 3, 2.0F}) {
    series = multiply_add(series, s * s, all(term));
  }
  return n * std::numbers::ln2_v<float> + s * series;
}

inline Floats sigmoid(Floats x) { return 1 / (1 + exp(-x)); }

}  // namespace ordkit::simd

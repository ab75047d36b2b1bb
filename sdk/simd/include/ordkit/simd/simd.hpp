// Vectors as wide as this build's instruction set.
#pragma once

#if defined(__AVX2__)
// g++ 12 warns about the deliberately undefined vectors inside its own AVX-512 header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <new>
#include <utility>
#include <vector>

namespace ordkit::simd {

// The tag marks a class through which a plugin and its family pass vectors. If the two were built
// for different widths, they then fail to link.
#if defined(__AVX512F__)
#define ORDKIT_WIDTH_TAG [[gnu::abi_tag("built_for_avx512")]]
inline constexpr std::size_t lanes = 16;
#elif defined(__AVX2__)
#define ORDKIT_WIDTH_TAG [[gnu::abi_tag("built_for_avx2")]]
inline constexpr std::size_t lanes = 8;
#else
#define ORDKIT_WIDTH_TAG [[gnu::abi_tag("built_for_baseline")]]
inline constexpr std::size_t lanes = 4;
#endif

using Floats [[gnu::vector_size(lanes * sizeof(float))]] = float;
using Doubles [[gnu::vector_size(lanes * sizeof(float))]] = double;
using Ints [[gnu::vector_size(lanes * sizeof(float))]] = std::int32_t;
using Shorts [[gnu::vector_size(lanes * sizeof(float))]] = std::int16_t;
using Words [[gnu::vector_size(lanes * sizeof(float))]] = std::uint32_t;

constexpr std::size_t round_up(std::size_t count, std::size_t unit = lanes) {
  return (count + unit - 1) / unit * unit;
}

inline Floats load(const float* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}
inline Doubles load(const double* from) {
  Doubles values;
  std::memcpy(&values, from, sizeof values);
  return values;
}
inline Floats load_narrowed(const double* from) {
  using Wide [[gnu::vector_size(lanes * sizeof(double))]] = double;
  Wide values;
  std::memcpy(&values, from, sizeof values);
  return __builtin_convertvector(values, Floats);
}
inline Ints load(const std::int32_t* from) {
  Ints values;
  std::memcpy(&values, from, sizeof values);
  return values;
}
inline void store(float* to, Floats values) { std::memcpy(to, &values, sizeof values); }
inline Floats all(float value) { return value - Floats{}; }
template <class Vector>
Vector min(Vector a, Vector b) {
  return a < b ? a : b;
}
template <class Vector>
Vector max(Vector a, Vector b) {
  return a > b ? a : b;
}
inline Floats abs(Floats a) { return std::bit_cast<Floats>(std::bit_cast<Words>(a) & 0x7fffffffU); }

/// Joins the lanes by halves, so that few steps wait for another.
template <class Vector, class Join, std::size_t... Lane>
[[gnu::always_inline]] inline auto fold(Vector values, const Join& join,
                                        std::index_sequence<Lane...> /*half*/) {
  constexpr std::size_t half = sizeof...(Lane);
  if constexpr (half == 1) {
    const auto first = values[0];
    const auto second = values[1];
    return join(first, second);
  } else {
    return fold(join(__builtin_shufflevector(values, values, Lane...),
                     __builtin_shufflevector(values, values, (half + Lane)...)),
                join, std::make_index_sequence<half / 2>{});
  }
}

inline float sum(Floats values) {
  return fold(values, std::plus{}, std::make_index_sequence<lanes / 2>{});
}
inline double sum(Doubles values) {
  return fold(values, std::plus{}, std::make_index_sequence<lanes / 4>{});
}
template <class Vector>
auto largest(Vector values) {
  const auto larger = [](auto a, auto b) { return max(a, b); };
  return fold(values, larger, std::make_index_sequence<lanes / 2>{});
}

/// 0, 1, 2 and so on.
inline Ints lane_numbers() {
  Ints numbers{};
  for (std::size_t lane = 0; lane < lanes; ++lane) numbers[lane] = static_cast<std::int32_t>(lane);
  return numbers;
}

/// Each lane gets the sum of the lanes before it.
template <std::size_t Step = 1, std::size_t... Lane>
[[gnu::always_inline]] inline Floats sums_before(Floats values, std::index_sequence<Lane...> all) {
  const auto moved_up = [](Floats from) {
    return __builtin_shufflevector(Floats{}, from, (lanes + Lane - Step)...);
  };
  if constexpr (Step == 1) values = moved_up(values);
  if constexpr (Step == lanes) {
    return values;
  } else {
    return sums_before<2 * Step>(values + moved_up(values), all);
  }
}
inline Floats sums_before(Floats values) {
  return sums_before(values, std::make_index_sequence<lanes>{});
}

// `lanes_at_most` sets bit i where a[i] <= b[i]. `pair_products` takes each lane as two 16-bit
// numbers, and gives the dot product of a's and b's.
// NOLINTBEGIN(portability-simd-intrinsics): this is the one place for them.
#if defined(__AVX512F__)
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline Floats sqrt(Floats a) { return _mm512_sqrt_ps(a); }
inline Ints pair_products(Ints a, Ints b) {
  return std::bit_cast<Ints>(
      _mm512_madd_epi16(std::bit_cast<__m512i>(a), std::bit_cast<__m512i>(b)));
}
inline unsigned lanes_at_most(Ints a, Ints b) {
  return _mm512_cmple_epi32_mask(std::bit_cast<__m512i>(a), std::bit_cast<__m512i>(b));
}
inline unsigned lanes_at_most(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
#elif defined(__AVX2__)
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats sqrt(Floats a) { return _mm256_sqrt_ps(a); }
inline Ints pair_products(Ints a, Ints b) {
  return std::bit_cast<Ints>(
      _mm256_madd_epi16(std::bit_cast<__m256i>(a), std::bit_cast<__m256i>(b)));
}
inline unsigned lanes_at_most(Ints a, Ints b) {
  return static_cast<unsigned>(_mm256_movemask_ps(std::bit_cast<Floats>(a <= b)));
}
inline unsigned lanes_at_most(Floats a, Floats b) {
  return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ)));
}
#elif defined(__SSE2__)
inline Floats multiply_add(Floats a, Floats b, Floats c) { return a * b + c; }
inline Floats sqrt(Floats a) { return _mm_sqrt_ps(a); }
inline Ints pair_products(Ints a, Ints b) {
  return std::bit_cast<Ints>(_mm_madd_epi16(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b)));
}
inline unsigned lanes_at_most(Ints a, Ints b) {
  return static_cast<unsigned>(_mm_movemask_ps(std::bit_cast<Floats>(a <= b)));
}
inline unsigned lanes_at_most(Floats a, Floats b) {
  return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(a, b)));
}
#else
inline Floats multiply_add(Floats a, Floats b, Floats c) { return a * b + c; }
inline Floats sqrt(Floats a) {
  for (std::size_t lane = 0; lane < lanes; ++lane) a[lane] = std::sqrt(a[lane]);
  return a;
}
inline Ints pair_products(Ints a, Ints b) {
  return (a >> 16) * (b >> 16) + (a << 16 >> 16) * (b << 16 >> 16);
}
template <class Vector>
unsigned lanes_at_most(Vector a, Vector b) {
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) bits |= unsigned{a[lane] <= b[lane]} << lane;
  return bits;
}
#endif
// NOLINTEND(portability-simd-intrinsics)

/// A vector load that straddles two cache lines costs double.
template <class T>
struct CacheAligned {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name
  static constexpr std::align_val_t line{64};

  CacheAligned() = default;
  template <class U>
  explicit CacheAligned(const CacheAligned<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), line));
  }
  void deallocate(T* items, std::size_t /*count*/) { ::operator delete(items, line); }
  bool operator==(const CacheAligned&) const = default;
};

using Buffer = std::vector<float, CacheAligned<float>>;

}  // namespace ordkit::simd

// The kinds of number that floating-point kernels compute on, and their arithmetic:
// `double`, `Floats` (one register of V lanes), `Doubles` (the same V lanes, in two registers), and
// `Two` of either.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "simd/target.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

using Floats = Batch<float>;
inline constexpr std::size_t V = Floats::size;

/// What one lane of R holds, and how many lanes it has.
template <class R>
struct Shape {
  using Lane = typename R::value_type;
  static constexpr std::size_t lanes = R::size;
};
template <>
struct Shape<double> {
  using Lane = double;
  static constexpr std::size_t lanes = 1;
};
template <class R>
using Lane = typename Shape<R>::Lane;

/// Twice the lanes of R. Each operation runs on both halves before the next begins, which keeps
/// the CPU busy while either waits for a result.
template <class R>
struct Two {
  using value_type = Lane<R>;
  static constexpr std::size_t size = 2 * R::size;

  Two() = default;
  STRIPEHMM_INLINE Two(R first, R second) : low(first), high(second) {}
  STRIPEHMM_INLINE explicit Two(value_type all) : low(all), high(all) {}

  STRIPEHMM_INLINE static Two load_unaligned(const value_type* from) {
    return {R::load_unaligned(from), R::load_unaligned(from + R::size)};
  }
  STRIPEHMM_INLINE void store_unaligned(value_type* to) const {
    low.store_unaligned(to);
    high.store_unaligned(to + R::size);
  }
  STRIPEHMM_INLINE Two operator+(Two b) const { return {low + b.low, high + b.high}; }
  STRIPEHMM_INLINE Two operator-(Two b) const { return {low - b.low, high - b.high}; }
  STRIPEHMM_INLINE Two operator*(Two b) const { return {low * b.low, high * b.high}; }
  STRIPEHMM_INLINE Two operator/(Two b) const { return {low / b.low, high / b.high}; }

  R low, high;
};

/// Makes `function` take Two of whatever it takes.
#define STRIPEHMM_ON_BOTH(function)                                           \
  template <class R, class... Rest>                                           \
  STRIPEHMM_INLINE auto function(Two<R> x, Rest... rest) {                    \
    return Two(function(x.low, rest.low...), function(x.high, rest.high...)); \
  }

using Doubles = Two<Batch<double>>;

// The compiler's own vector types, which its shuffles and conversions take.
using RawFloats = float __attribute__((vector_size(V * 4)));
using RawHalf = float __attribute__((vector_size(V * 2)));
using RawDoubles = double __attribute__((vector_size(V * 4)));
using RawWords = std::uint64_t __attribute__((vector_size(V * 4)));
using RawInts = std::int32_t __attribute__((vector_size(V * 4)));

STRIPEHMM_INLINE RawFloats raw(Floats x) { return (RawFloats)x.data; }
STRIPEHMM_INLINE RawDoubles raw(Batch<double> x) { return (RawDoubles)x.data; }
STRIPEHMM_INLINE Floats wrap(RawFloats x) { return (Floats::register_type)x; }
STRIPEHMM_INLINE Batch<double> wrap(RawDoubles x) { return (Batch<double>::register_type)x; }

/// x, from a register, and opaque to the compiler. GCC would load it again for each use.
template <class T>
STRIPEHMM_INLINE Batch<T> pinned(Batch<T> x) {
#if defined(__FMA__)
  asm("" : "+v"(x.data));
#endif
  return x;
}
STRIPEHMM_ON_BOTH(pinned)

STRIPEHMM_INLINE double larger(double a, double b) { return a > b ? a : b; }
template <class T>
STRIPEHMM_INLINE Batch<T> larger(Batch<T> a, Batch<T> b) {
  return xsimd::max(a, b);
}
STRIPEHMM_ON_BOTH(larger)

STRIPEHMM_INLINE double smaller(double a, double b) { return a < b ? a : b; }
template <class T>
STRIPEHMM_INLINE Batch<T> smaller(Batch<T> a, Batch<T> b) {
  return xsimd::min(a, b);
}
STRIPEHMM_ON_BOTH(smaller)

/// `negative` where x's sign is set, and `other` elsewhere. Zero may count as either.
STRIPEHMM_INLINE Floats by_sign(Floats x, Floats negative, Floats other) {
#if defined(STRIPEHMM_ISA_avx2)
  return _mm256_blendv_ps(other, negative, x);
#else
  return xsimd::select(x < Floats(0), negative, other);
#endif
}
STRIPEHMM_ON_BOTH(by_sign)

STRIPEHMM_INLINE Floats minus_magnitude(Floats x) { return x | Floats(-0.0F); }
STRIPEHMM_ON_BOTH(minus_magnitude)

/// The nearest whole number. From 2^22 on, one as near as a float's rounding.
STRIPEHMM_INLINE Floats whole(Floats x) {
#if defined(STRIPEHMM_ISA_sse)
  return (x + Floats(0x1.8p23F)) - Floats(0x1.8p23F);
#else
  return xsimd::nearbyint(x);
#endif
}
STRIPEHMM_ON_BOTH(whole)

/// a b + c, fused where the instruction set can. xsimd 8.1 does not fuse on AVX-512.
#if defined(STRIPEHMM_ISA_avx512)
STRIPEHMM_INLINE Floats fused(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
STRIPEHMM_INLINE Batch<double> fused(Batch<double> a, Batch<double> b, Batch<double> c) {
  return _mm512_fmadd_pd(a, b, c);
}
#else
template <class T>
STRIPEHMM_INLINE Batch<T> fused(Batch<T> a, Batch<T> b, Batch<T> c) {
  return xsimd::fma(a, b, c);
}
#endif
STRIPEHMM_ON_BOTH(fused)
STRIPEHMM_INLINE double fused(double a, double b, double c) { return a * b + c; }

/// a + sign b, exactly, on the multipliers: for code that would otherwise queue at the adders.
template <int sign, class R>
STRIPEHMM_INLINE R add_by_fused(R a, R b) {
#if defined(__FMA__)
  if constexpr (std::is_same_v<R, Floats>) return fused(b, pinned(Floats(sign)), a);
#endif
  return sign > 0 ? a + b : a - b;
}

}  // namespace stripehmm::simd::STRIPEHMM_ISA

// The kinds of number that floating-point kernels compute on, and all of their intrinsics:
// `double`, `Floats` (one register of V lanes), `Doubles` (the same V lanes, in two registers), and
// `Two` of either.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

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

// Arithmetic.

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

// Exponents. These take positive, normal x.

STRIPEHMM_INLINE double exponent(double x) {
  return static_cast<double>((__builtin_bit_cast(std::int64_t, x) >> 52) - 1023);
}
/// x over 2^exponent(x), in [1, 2).
STRIPEHMM_INLINE double mantissa(double x) {
  return __builtin_bit_cast(
      double, (__builtin_bit_cast(std::int64_t, x) & 0xfffffffffffff) | 0x3ff0000000000000);
}
/// 2^n, for whole n from -1022 to 1023.
STRIPEHMM_INLINE double power_of_two(double n) {
  return __builtin_bit_cast(double, (static_cast<std::int64_t>(n) + 1023) << 52);
}
/// x 2^n, for x >= 1/2 and whole n <= 0. Below n = -100 it is anything from 0 to x 2^-100.
STRIPEHMM_INLINE double scaled_down(double x, double n) {
  return x * power_of_two(larger(n, -100.0));
}

#if defined(STRIPEHMM_ISA_avx512)
STRIPEHMM_INLINE Floats exponent(Floats x) { return _mm512_getexp_ps(x); }
STRIPEHMM_INLINE Floats mantissa(Floats x) {
  return _mm512_getmant_ps(x, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);
}
STRIPEHMM_INLINE Floats scaled_down(Floats x, Floats n) { return _mm512_scalef_ps(x, n); }
#else
STRIPEHMM_INLINE Floats exponent(Floats x) {
  return wrap(__builtin_convertvector(((RawInts)raw(x) >> 23) - 127, RawFloats));
}
STRIPEHMM_INLINE Floats mantissa(Floats x) {
  return wrap((RawFloats)(((RawInts)raw(x) & 0x7fffff) | 0x3f800000));
}
STRIPEHMM_INLINE Floats scaled_down(Floats x, Floats n) {
  const RawInts steps = __builtin_convertvector(raw(larger(n, Floats(-100))), RawInts);
  return wrap((RawFloats)((RawInts)raw(x) + steps * (1 << 23)));
}
#endif

// A double of 1.5 times 2^52 holds a small whole number in its lowest bits, which spares the
// conversions that SSE2 and AVX2 lack.
STRIPEHMM_INLINE Batch<double> exponent(Batch<double> x) {
  return wrap((RawDoubles)((RawWords)raw(x) >> 52 | 0x4338000000000000) - (0x1.8p52 + 1023));
}
STRIPEHMM_INLINE Batch<double> mantissa(Batch<double> x) {
  return wrap((RawDoubles)(((RawWords)raw(x) & 0xfffffffffffff) | 0x3ff0000000000000));
}
STRIPEHMM_INLINE Batch<double> scaled_down(Batch<double> x, Batch<double> n) {
  const RawDoubles steps = raw(larger(n, Batch<double>(-100))) + 0x1.8p52;
  return wrap((RawDoubles)((RawWords)raw(x) + ((RawWords)steps << 52)));
}
STRIPEHMM_ON_BOTH(exponent)
STRIPEHMM_ON_BOTH(mantissa)
STRIPEHMM_ON_BOTH(scaled_down)

// Moves between lanes.

/// Lanes Pick::of(0), Pick::of(1) ... of a followed by b.
template <class Pick, class Raw, std::size_t... z>
STRIPEHMM_INLINE auto pick(Raw a, Raw b, std::index_sequence<z...>) {
  return __builtin_shufflevector(a, b, Pick::of(z)...);
}
template <class Pick, class T>
STRIPEHMM_INLINE Batch<T> pick(Batch<T> a, Batch<T> b) {
  return wrap(pick<Pick>(raw(a), raw(b), std::make_index_sequence<Batch<T>::size>{}));
}
template <std::size_t first>
struct From {
  static constexpr int of(std::size_t z) { return static_cast<int>(first + z); }
};
template <std::size_t bits>
struct Flip {
  static constexpr int of(std::size_t z) { return static_cast<int>(z ^ bits); }
};

template <std::size_t run>
struct EndOfFirstRun {
  static constexpr int of(std::size_t z) {
    return static_cast<int>(z / (2 * run) * 2 * run + run - 1);
  }
};

/// Lane z gets lane z - n. The first n lanes get `fill`, whose lanes are all equal.
template <std::size_t n>
STRIPEHMM_INLINE Floats shift(Floats x, Floats fill) {
  return pick<From<V - n>>(fill, x);
}
template <std::size_t n>
STRIPEHMM_INLINE Doubles shift(Doubles x, Doubles fill) {
  return {pick<From<V / 2 - n>>(fill.low, x.low), pick<From<V / 2 - n>>(x.low, x.high)};
}

/// Lane z gets lane z xor `bits`. So flip<V - 1> reverses the lanes.
template <std::size_t bits>
STRIPEHMM_INLINE Floats flip(Floats x) {
  return pick<Flip<bits>>(x, x);
}
template <std::size_t bits>
STRIPEHMM_INLINE Doubles flip(Doubles x) {
  using Within = Flip<bits % (V / 2)>;
  const Doubles y{pick<Within>(x.low, x.low), pick<Within>(x.high, x.high)};
  return bits < V / 2 ? y : Doubles{y.high, y.low};
}

/// In each pair of runs of `run` lanes, all lanes get the last of the first run: one step of a
/// scan (Sklansky 1960). The short steps stay inside 128 bits, where shuffles are quickest.
template <std::size_t run>
STRIPEHMM_INLINE Floats spread(Floats x) {
  return pick<EndOfFirstRun<run>>(x, x);
}
template <std::size_t run>
STRIPEHMM_INLINE Doubles spread(Doubles x) {
  const Batch<double> low = pick<EndOfFirstRun<run>>(x.low, x.low);
  return {low, run == V / 2 ? low : pick<EndOfFirstRun<run>>(x.high, x.high)};
}

STRIPEHMM_INLINE double first_lane(Floats x) { return raw(x)[0]; }
STRIPEHMM_INLINE double first_lane(Doubles x) { return raw(x.low)[0]; }

// Conversions. The compilers' generic ones go through narrower registers on x86.

#if defined(STRIPEHMM_ISA_avx512)
STRIPEHMM_INLINE Batch<double> widen(RawHalf x) { return _mm512_cvtps_pd(x); }
#elif defined(STRIPEHMM_ISA_avx2)
STRIPEHMM_INLINE Batch<double> widen(RawHalf x) { return _mm256_cvtps_pd(x); }
#else
STRIPEHMM_INLINE Batch<double> widen(RawHalf x) {
  return wrap(__builtin_convertvector(x, RawDoubles));
}
#endif

STRIPEHMM_INLINE Doubles widen(Floats x) {
  constexpr std::make_index_sequence<V / 2> half;
  return {widen(pick<From<0>>(raw(x), raw(x), half)),
          widen(pick<From<V / 2>>(raw(x), raw(x), half))};
}
STRIPEHMM_INLINE Floats narrow(Doubles x) {
  return wrap(pick<From<0>>(__builtin_convertvector(raw(x.low), RawHalf),
                            __builtin_convertvector(raw(x.high), RawHalf),
                            std::make_index_sequence<V>{}));
}

STRIPEHMM_INLINE Two<Doubles> widen(Two<Floats> x) { return {widen(x.low), widen(x.high)}; }
STRIPEHMM_INLINE Two<Floats> narrow(Two<Doubles> x) { return {narrow(x.low), narrow(x.high)}; }

/// Converts between kinds. A double fills every lane, and comes from the first.
template <class To, class R>
STRIPEHMM_INLINE To convert(R x) {
  if constexpr (std::is_same_v<To, R>) {
    return x;
  } else if constexpr (std::is_floating_point_v<R>) {
    return To(static_cast<Lane<To>>(x));
  } else if constexpr (std::is_same_v<To, double>) {
    return first_lane(x);
  } else if constexpr (std::is_same_v<Lane<To>, float>) {
    return narrow(x);
  } else {
    return widen(x);
  }
}

}  // namespace stripehmm::simd::STRIPEHMM_ISA

// Taking a positive, normal number apart into its mantissa and exponent, and scaling it.
#pragma once

#include <cstdint>

#include "simd/numbers.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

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

STRIPEHMM_INLINE Batch<double> exponent(Batch<double> x) { return _mm512_getexp_pd(x); }
STRIPEHMM_INLINE Batch<double> mantissa(Batch<double> x) {
  return _mm512_getmant_pd(x, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);
}
STRIPEHMM_INLINE Batch<double> scaled_down(Batch<double> x, Batch<double> n) {
  return _mm512_scalef_pd(x, n);
}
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
#endif
STRIPEHMM_ON_BOTH(exponent)
STRIPEHMM_ON_BOTH(mantissa)
STRIPEHMM_ON_BOTH(scaled_down)

}  // namespace stripehmm::simd::STRIPEHMM_ISA

// The correction of a log-add: log2(2^a + 2^b) = max(a, b) + log_add_term(a - b).
//
// Its error is small against the term itself, not just against 1. That matters where a state
// gathers a million tiny terms, none of which may be rounded away.
#pragma once

#include <numbers>

#include "simd/exponents.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

template <class R>
STRIPEHMM_INLINE R line(R x, float slope, float base) {
  return fused(x, R(slope), R(base));
}

// These two are minimax polynomials, for 2^f on [-1/2, 1/2] and log2(1 + y) / y on [0, 1], by
// Estrin's scheme: the delete chain waits for the result.

/// 2^x in floats, for x from -100 to under 1/2.
template <class R>
STRIPEHMM_INLINE R exp2_below_one(R x) {
  const R n = whole(x), f = x - n, f2 = f * f;
  const R upper =
      fused(line(f, 0.00132764718F, 0.00967554133F), f2, line(f, 0.0555071327F, 0.240221197F));
  return scaled_down(fused(upper, f2, line(f, 0.693146967F, 1.00000007F)), n);
}

/// log2(1 + 2^-|d|), to 6e-7 of its value or 2^-60, whichever is more.
template <class R>
STRIPEHMM_INLINE R log_add_term(R d) {
  const R y = exp2_below_one(larger(minus_magnitude(d), R(-64)));
  const R y2 = y * y;
  const R high =
      fused(line(y, -0.0123194674F, 0.0636078707F), y2, line(y, -0.155351842F, 0.256009697F));
  const R low = fused(line(y, -0.35339482F, 0.480063695F), y2, line(y, -0.721310088F, 1.44269476F));
  return y * fused(high, y2 * y2, low);
}

/// The Taylor series of 2^f, and of log2((1 + z) / (1 - z)) / z in powers of z^2.
struct Series {
  static constexpr std::size_t terms = 12;
  double exp2[terms] = {1}, log2[terms] = {};

  consteval Series() {
    for (std::size_t n = 0; n < terms; ++n) {
      const auto power = static_cast<double>(n);
      if (n > 0) exp2[n] = exp2[n - 1] * std::numbers::ln2 / power;
      log2[n] = 2 / (std::numbers::ln2 * (2 * power + 1));
    }
  }

  // Four chains side by side.
  template <class R>
  STRIPEHMM_INLINE static R sum(const double (&c)[terms], R x) {
    const R x2 = x * x, x4 = x2 * x2;
    const auto chain = [&](std::size_t n) {
      return fused(fused(R(c[n + 8]), x4, R(c[n + 4])), x4, R(c[n]));
    };
    return fused(fused(chain(3), x, chain(2)), x2, fused(chain(1), x, chain(0)));
  }
};
static constexpr Series series;

/// log2(1 + y) in doubles, for y from 0 to 1.
template <class R>
STRIPEHMM_INLINE R log2_one_plus(R y) {
  const R z = y / (y + R(2));
  return z * Series::sum(series.log2, z * z);
}

/// In doubles, to 1e-12 of its value: a million rows of it stay far inside the tolerance.
template <class R>
STRIPEHMM_INLINE R precise_log_add_term(R d) {
  const R x = larger(smaller(d, R(0) - d), R(-100));
  const R n = (x + R(0x1.8p52)) - R(0x1.8p52);
  return log2_one_plus(scaled_down(Series::sum(series.exp2, x - n), n));
}
STRIPEHMM_INLINE Doubles log_add_term(Doubles d) { return precise_log_add_term(d); }
STRIPEHMM_INLINE Two<Doubles> log_add_term(Two<Doubles> d) { return precise_log_add_term(d); }

STRIPEHMM_INLINE double log_add_term(double d) {
  const double x = -__builtin_fabs(d);
  return x < -64 ? 0 : __builtin_log2(1 + __builtin_exp2(x));
}

#if defined(STRIPEHMM_ISA_avx512)

/// Quartics in |d| on 32 intervals, the nth of which is centred on n times `width`.
struct TermTable {
  static constexpr std::size_t terms = 5, intervals = 32;
  static constexpr float width = 0.84375;
  alignas(64) float coefficients[terms][intervals] = {};

  // Interpolates at each interval's Chebyshev points. The last interval stays zero.
  consteval TermTable() {
    constexpr double points[terms] = {0.0244717, 0.2061074, 0.5, 0.7938926, 0.9755283};
    for (std::size_t n = 0; n + 1 < intervals; ++n) {
      double x[terms] = {}, c[terms] = {};
      for (std::size_t j = 0; j < terms; ++j) {
        x[j] = (n == 0 ? points[j] / 2 : static_cast<double>(n) - 0.5 + points[j]) * width;
        c[j] = exact(x[j]);
      }
      for (std::size_t step = 1; step < terms; ++step) {  // Newton's divided differences,
        for (std::size_t j = terms - 1; j >= step; --j)
          c[j] = (c[j] - c[j - 1]) / (x[j] - x[j - step]);
      }
      for (std::size_t step = terms - 1; step-- > 0;) {  // then plain powers.
        for (std::size_t j = step; j + 1 < terms; ++j) c[j] -= x[step] * c[j + 1];
      }
      for (std::size_t j = 0; j < terms; ++j) coefficients[j][n] = static_cast<float>(c[j]);
    }
  }

  // By the series of exp and atanh.
  static constexpr double exact(double d) {
    using std::numbers::ln2;
    double power = 0, term = 1;
    for (int n = 1; n < 80; term *= d * ln2 / n++) power += term;
    const double z = 1 / (2 * power + 1);
    double sum = 0;
    for (int n = 41; n > 0; n -= 2) sum = sum * z * z + 1.0 / n;
    return 2 * z * sum / ln2;
  }
};
static constexpr TermTable term_table;

STRIPEHMM_INLINE Floats bounded_magnitude(Floats d) {
  constexpr int least_magnitude_made_positive = 0b1010;
  return _mm512_range_ps(d, Floats(31 * TermTable::width), least_magnitude_made_positive);
}
STRIPEHMM_ON_BOTH(bounded_magnitude)

template <std::size_t power>
STRIPEHMM_INLINE Floats coefficient(Floats x) {
  // Adding 2^23 rounds to a whole number, and leaves it in the lowest bits.
  const __m512i interval =
      _mm512_castps_si512(fused(x, Floats(1 / TermTable::width), Floats(0x1p23F)));
  const float* row = term_table.coefficients[power];
  return _mm512_permutex2var_ps(_mm512_load_ps(row), interval, _mm512_load_ps(row + V));
}
template <std::size_t power>
STRIPEHMM_INLINE Two<Floats> coefficient(Two<Floats> x) {
  return {coefficient<power>(x.low), coefficient<power>(x.high)};
}

/// The same term in half the time, to 3e-7, and to 3e-8 from |d| = 14 on.
template <class R>
STRIPEHMM_INLINE R quick_log_add_term(R d) {
  const R x = bounded_magnitude(d);
  const R upper = fused(fused(coefficient<4>(x), x, coefficient<3>(x)), x, coefficient<2>(x));
  return fused(fused(upper, x, coefficient<1>(x)), x, coefficient<0>(x));
}

#else

template <class R>
STRIPEHMM_INLINE R quick_log_add_term(R d) {
  return log_add_term(d);
}

#endif

}  // namespace stripehmm::simd::STRIPEHMM_ISA

// The correction of a log-add: log2(2^a + 2^b) = max(a, b) + log_add_term(a - b).
//
// Its error is small against the term itself, not just against 1. That matters where a state
// gathers a million tiny terms, none of which may be rounded away.
#pragma once

#include "simd/primitives.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

/// log2(1 + 2^-|d|), to 5e-7 of its value or 2^-60, whichever is more.
STRIPEHMM_INLINE Floats log_add_term(Floats d) {
  const auto line = [](Floats x, float slope, float base) {
    return fused(x, Floats(slope), Floats(base));
  };
  const Floats x = larger(d | Floats(-0.0F), Floats(-64));
  const Floats rounder(0x1.8p23F);
  const Floats whole = (x + rounder) - rounder;

  // Minimax polynomials for 2^f on [-1/2, 1/2] and log2(1 + y) / y on [0, 1], by Estrin's scheme:
  // the delete chain waits for this result.
  const Floats f = x - whole, f2 = f * f;
  const Floats upper =
      fused(line(f, 0.00132764718F, 0.00967554133F), f2, line(f, 0.0555071327F, 0.240221197F));
  const Floats y = scaled_down(fused(upper, f2, line(f, 0.693146967F, 1.00000007F)), whole);
  const Floats y2 = y * y;
  const Floats high =
      fused(line(y, -0.0123194674F, 0.0636078707F), y2, line(y, -0.155351842F, 0.256009697F));
  const Floats low =
      fused(line(y, -0.35339482F, 0.480063695F), y2, line(y, -0.721310088F, 1.44269476F));
  return y * fused(high, y2 * y2, low);
}

/// The term is at most 1, so float holds it well, at twice the speed.
STRIPEHMM_INLINE Doubles log_add_term(Doubles d) { return widen(log_add_term(narrow(d))); }

STRIPEHMM_INLINE double log_add_term(double d) {
  const double x = -__builtin_fabs(d);
  return x < -64 ? 0 : __builtin_log2(1 + __builtin_exp2(x));
}

}  // namespace stripehmm::simd::STRIPEHMM_ISA

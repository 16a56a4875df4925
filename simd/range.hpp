// Why a scaled answer can be trusted.
//
// Every weight in a scaled table is exactly zero or a normal number, and no term is negative. So
// apart from rounding, which is relative, only two things can go wrong.
//
// Overflow gives an infinity. No later operation makes that finite: times zero it is NaN. If it
// reaches C the answer is refused, and if it does not, the answer does not depend on it.
//
// Underflow loses at most the least normal number, eta, in one operation. Every such loss reaches
// the score through the sum t_k that enters a match state, or through E.
//   - What reaches one t_k is at most A eta. lib/score/folding.cpp computes A for each model, by
//     running these bounds through the insert loops and the delete chain.
//   - Every t_k has a floor. With flanks on it is B, since the tables are folded to make every
//   entry
//     weight 1. The length model keeps B above e^-3 of any value that it has had, and rows are
//     only ever scaled down, so old losses never grow. With flanks off the floor is the least
//     insert cell, which one row can shrink by no more than the least ii.
//   - The floor is kept at 2^24 A eta or more, so the loss is under one float rounding of t_k.
//     A relative error in a sum of non-negative terms stays that small, whichever path wins.
//   - What is lost in E is at most A eta a row, and a C under L E->C least floors is refused.
//     With multiple hits that loss also reaches B, and A counts it.
//
// So the scale follows the floor, where HMMER's follows the largest cell. A path that falls behind
// is never dropped. When the best one runs too far ahead it overflows, and that is seen.
#pragma once

#include "simd/exponents.hpp"
#include "simd/score_kernels.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

inline constexpr double out_of_range = __builtin_nan("");

/// Row 2 is the first in which the insert cells are set.
STRIPEHMM_INLINE bool is_range_row(std::size_t i) { return i % range_interval == 2; }

/// The scale of one sequence's rows: a true value is the stored one times 2^log2 times N->B.
struct Scale {
  /// NaN once the sequence has left the safe range.
  double log2;

  STRIPEHMM_INLINE bool in_range() const { return log2 == log2; }

  /// Returns N in row 0.
  STRIPEHMM_INLINE double begin(const Range& range, const Flanks& flanks) {
    log2 = -exponent(range.start);
    return range.start / flanks.nb;
  }

  /// Looks at the floor and at C, and returns the power of two to multiply the row by.
  template <class R>
  STRIPEHMM_INLINE double adjust(const Range& range, double floor, double c) {
    if (!(floor >= range.least_floor && floor + c < __builtin_inf())) log2 = out_of_range;
    // Scaling costs a pass over the row, so B may first drift up a little.
    if (!in_range() || (!range.floor_is_insert && floor < 0x1p16 * range.target_floor)) return 1;
    constexpr double longest_step = sizeof(Lane<R>) == sizeof(float) ? 120 : 1000;
    const double step = larger(exponent(range.target_floor) + 1 - exponent(floor), -longest_step);
    log2 -= step;
    return power_of_two(step);
  }

  /// Whether C, at the end of a target, can be trusted.
  STRIPEHMM_INLINE bool vouches_for(const Range& range, double c, const Target& target) const {
    return in_range() &&
           c >= range.least_floor * static_cast<double>(target.length) * target.flanks.ec &&
           c < __builtin_inf();
  }
};

/// The log2 odds of a target from its last C, or NaN.
template <class F>
STRIPEHMM_INLINE double final_log2_odds(const Tables& tables, const Target& target, Scale scale,
                                        F c) {
  if constexpr (F::scaled) {
    if (!scale.vouches_for(tables.range, c.value, target)) return out_of_range;
    return __builtin_log2(mantissa(c.value) * target.flanks.nb * target.flanks.ct) +
           exponent(c.value) + scale.log2 + tables.log2_exit_unit;
  } else {
    return c.log2() + __builtin_log2(target.flanks.ct);
  }
}

}  // namespace stripehmm::simd::STRIPEHMM_ISA

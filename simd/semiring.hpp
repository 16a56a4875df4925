// The arithmetics of the recurrence, over any of the number kinds R of numbers.hpp.
//
// In each, `+` combines paths and `*` extends them. `from` takes a probability, `log2` gives the
// value back, `settled` readies a value to be stored or carried along a chain, and `map` applies a
// conversion or a move between lanes to each of its parts.
#pragma once

#include "simd/exponents.hpp"
#include "simd/log_add.hpp"
#include "simd/moves.hpp"
#include "simd/score_kernels.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

/// A weight that folding has made 1, at no cost.
struct One {};

/// Plain probabilities, which the kernel must keep in range.
template <class R>
struct Scaled {
  using Real = R;
  template <class Other>
  using With = Scaled<Other>;
  static constexpr bool scaled = true;

  R value;

  STRIPEHMM_INLINE static Scaled zero() { return {convert<R>(0.0)}; }
  STRIPEHMM_INLINE static Scaled from(double p) { return {convert<R>(p)}; }
  STRIPEHMM_INLINE double log2() const { return __builtin_log2(value); }
  STRIPEHMM_INLINE Scaled settled() const { return *this; }
  template <class F, class... Rest>
  STRIPEHMM_INLINE auto map(F f, Rest... rest) const {
    return Scaled<decltype(f(value, rest.value...))>{f(value, rest.value...)};
  }
  STRIPEHMM_INLINE Scaled operator+(Scaled b) const { return {value + b.value}; }
  STRIPEHMM_INLINE Scaled operator*(Scaled b) const { return {value * b.value}; }
};

/// Logs to base 2. With `sums` this is Forward's arithmetic, and without it Viterbi's.
///
/// They are doubles because a path may fall thousands of bits behind and still win: a float
/// there is good to a thousandth of a bit in each step, whatever offset the row has.
template <class R, bool sums>
struct Logs {
  using Real = R;
  template <class Other>
  using With = Logs<Other, sums>;
  static constexpr bool scaled = false;

  R value;

  STRIPEHMM_INLINE static Logs zero() { return {convert<R>(log_zero)}; }
  STRIPEHMM_INLINE static Logs from(double p) {
    return {convert<R>(larger(__builtin_log2(p), log_zero))};
  }
  STRIPEHMM_INLINE double log2() const {
    return value < least_possible_log ? -__builtin_inf() : value;
  }
  STRIPEHMM_INLINE Logs settled() const { return *this; }
  template <class F, class... Rest>
  STRIPEHMM_INLINE auto map(F f, Rest... rest) const {
    return Logs<decltype(f(value, rest.value...)), sums>{f(value, rest.value...)};
  }
  STRIPEHMM_INLINE Logs operator+(Logs b) const {
    if constexpr (sums) return {larger(value, b.value) + log_add_term(value - b.value)};
    return {larger(value, b.value)};
  }
  STRIPEHMM_INLINE Logs operator*(Logs b) const { return {value + b.value}; }
};
template <class R>
using Log = Logs<R, true>;
template <class R>
using Best = Logs<R, false>;

/// m 2^e, with an exponent for every value, so nothing underflows. A float e is exact up to 2^24,
/// and a double one always.
/// m is never under 1, and is under 2 once settled; zero is an exponent of `log_zero`.
template <class R>
struct Extended {
  using Real = R;
  template <class Other>
  using With = Extended<Other>;
  static constexpr bool scaled = false;

  R m, e;

  STRIPEHMM_INLINE static Extended zero() { return {convert<R>(1.0), convert<R>(log_zero)}; }
  STRIPEHMM_INLINE static Extended from(double p) {
    const double normal = p * 0x1p64;  // p itself may be subnormal.
    return p > 0 ? Extended{convert<R>(mantissa(normal)), convert<R>(exponent(normal) - 64)}
                 : zero();
  }
  STRIPEHMM_INLINE double log2() const { return Log<double>{e + __builtin_log2(m)}.log2(); }
  STRIPEHMM_INLINE Extended settled() const { return {mantissa(m), e + exponent(m)}; }
  template <class F, class... Rest>
  STRIPEHMM_INLINE auto map(F f, Rest... rest) const {
    return Extended<decltype(f(m, rest.m...))>{f(m, rest.m...), f(e, rest.e...)};
  }
  STRIPEHMM_INLINE Extended operator+(Extended b) const {
    const R top = larger(e, b.e);
    return {add_by_fused<1>(scaled_down(m, add_by_fused<-1>(e, top)),
                            scaled_down(b.m, add_by_fused<-1>(b.e, top))),
            top};
  }
  STRIPEHMM_INLINE Extended operator*(Extended b) const {
    return {m * b.m, add_by_fused<1>(e, b.e)};
  }
};

/// A log to base 2 as two floats, a whole number and a small rest: nearly the precision of a double
/// at nearly the speed of a float. The whole part is exact up to 2^24.
template <class R>
struct SplitLog {
  using Real = R;
  template <class Other>
  using With = Log<Other>;
  static constexpr bool scaled = false;

  /// A transition or an emission, which is stored with no whole part.
  struct Step {
    R rest;
  };

  R high, rest;

  STRIPEHMM_INLINE static SplitLog zero() { return {convert<R>(log_zero), convert<R>(0.0)}; }
  STRIPEHMM_INLINE SplitLog settled() const {
    const R carry = whole(rest);
    return {high + carry, rest - carry};
  }
  template <class F, class... Rest>
  STRIPEHMM_INLINE auto map(F f, Rest... others) const {
    return SplitLog<decltype(f(high, others.high...))>{f(high, others.high...),
                                                       f(rest, others.rest...)};
  }
  STRIPEHMM_INLINE SplitLog operator+(SplitLog b) const {
    const R d = (high - b.high) + (rest - b.rest);
    return {by_sign(d, b.high, high), by_sign(d, b.rest, rest) + quick_log_add_term(d)};
  }
  STRIPEHMM_INLINE SplitLog operator*(SplitLog b) const { return {high + b.high, rest + b.rest}; }
  STRIPEHMM_INLINE SplitLog operator*(Step b) const { return {high, rest + b.rest}; }
};

template <class S>
inline constexpr bool is_extended = false;
template <class R>
inline constexpr bool is_extended<Extended<R>> = true;

template <class S>
inline constexpr bool is_split = false;
template <class R>
inline constexpr bool is_split<SplitLog<R>> = true;

/// A transition or an emission, in the form that is cheapest to extend by.
template <class S>
STRIPEHMM_INLINE auto as_step(S weight) {
  if constexpr (is_split<S>) {
    return typename S::Step{weight.rest};
  } else {
    return weight;
  }
}

template <class S>
STRIPEHMM_INLINE S operator*(S a, One) {
  return a;
}

/// a w + b.
template <class S, class Weight>
STRIPEHMM_INLINE S madd(S a, Weight w, S b) {
  return a * w + b;
}
template <class R>
STRIPEHMM_INLINE Scaled<R> madd(Scaled<R> a, Scaled<R> w, Scaled<R> b) {
  return {fused(a.value, w.value, b.value)};
}

/// The same value in another kind of number.
template <class To, class S>
STRIPEHMM_INLINE auto as(S x) {
  return x.map([](auto part) { return convert<To>(part); });
}

/// A cell's value in the arithmetic of the special states, over `Wide`.
template <class Wide, class S>
STRIPEHMM_INLINE auto to_special(S x) {
  if constexpr (is_split<S>) {
    return Log<Wide>{convert<Wide>(x.high) + convert<Wide>(x.rest)};
  } else {
    return as<Wide>(x);
  }
}

/// The way back.
template <class S, class F>
STRIPEHMM_INLINE S to_cell(F x) {
  using R = typename S::Real;
  if constexpr (is_split<S>) {
    const R high = whole(convert<R>(x.value));
    return {high, convert<R>(x.value - convert<typename F::Real>(high))};
  } else {
    return as<R>(x);
  }
}

/// Lane z gets lane z - n, and the first n lanes get zero.
template <std::size_t n, class S>
STRIPEHMM_INLINE S shifted(S x) {
  return x.map([](auto part, auto fill) { return shift<n>(part, fill); }, S::zero());
}

/// Every lane gets the combination of all.
template <class S, std::size_t distance = V / 2>
STRIPEHMM_INLINE S gathered(S x) {
  if constexpr (distance == 0) {
    return x;
  } else {
    return gathered<S, distance / 2>(x + x.map([](auto part) { return flip<distance>(part); }));
  }
}

/// Combines all the lanes.
template <class S>
STRIPEHMM_INLINE auto total(S x) {
  return to_special<double>(gathered(x));
}

}  // namespace stripehmm::simd::STRIPEHMM_ISA

// Moves between lanes, and conversions between the kinds of number.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "simd/numbers.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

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

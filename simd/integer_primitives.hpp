// What the integer filters need that xsimd lacks. A shift moves lane z to lane z + 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "simd/target.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA::integer {

/// The same bits as lanes of another type.
template <class To, class From>
STRIPEHMM_INLINE Batch<To> reinterpret(Batch<From> value) {
  return __builtin_bit_cast(Batch<To>, value);
}

/// `value` shifted by one lane, with the last lane of `below` in lane 0.
template <class T>
STRIPEHMM_INLINE Batch<T> shift_in(Batch<T> value, Batch<T> below) {
  constexpr int kept = 16 - sizeof(T);
#if defined(STRIPEHMM_ISA_avx512)
  // The masked form, with every lane on, spares GCC 12 a false warning about its own header.
  return _mm512_alignr_epi8(value, _mm512_maskz_alignr_epi64(0xff, value, below, 6), kept);
#elif defined(STRIPEHMM_ISA_avx2)
  return _mm256_alignr_epi8(value, _mm256_permute2x128_si256(value, below, 0x03), kept);
#elif defined(STRIPEHMM_ISA_sse)
  return _mm_or_si128(_mm_slli_si128(value, sizeof(T)), _mm_srli_si128(below, kept));
#else
  const uint8x16_t low = reinterpret<std::uint8_t>(below), high = reinterpret<std::uint8_t>(value);
  return reinterpret<T>(Batch<std::uint8_t>(vextq_u8(low, high, kept)));
#endif
}

/// The larger of each lane, for unsigned bytes and signed words. SSE2 has an instruction for both,
/// which xsimd 8 does not use.
template <class T>
STRIPEHMM_INLINE Batch<T> max(Batch<T> a, Batch<T> b) {
#if defined(STRIPEHMM_ISA_sse)
  if constexpr (std::is_same_v<T, std::uint8_t>) return _mm_max_epu8(a, b);
  if constexpr (std::is_same_v<T, std::int16_t>) return _mm_max_epi16(a, b);
#endif
  return xsimd::max(a, b);
}

/// The saturating sum and difference. With AVX-512, GCC compiles xsimd 8's only when it optimises.
template <class T>
STRIPEHMM_INLINE Batch<T> sadd(Batch<T> a, Batch<T> b) {
#if defined(STRIPEHMM_ISA_avx512)
  if constexpr (sizeof(T) == 1) {
    return std::is_signed_v<T> ? _mm512_adds_epi8(a, b) : _mm512_adds_epu8(a, b);
  } else {
    static_assert(std::is_same_v<T, std::int16_t>);
    return _mm512_adds_epi16(a, b);
  }
#else
  return xsimd::sadd(a, b);
#endif
}

STRIPEHMM_INLINE Batch<std::uint8_t> ssub(Batch<std::uint8_t> a, Batch<std::uint8_t> b) {
#if defined(STRIPEHMM_ISA_avx512)
  return _mm512_subs_epu8(a, b);
#else
  return xsimd::ssub(a, b);
#endif
}

/// Whether any lane of `a` is greater than that lane of `b`.
template <class T>
STRIPEHMM_INLINE bool any_above(Batch<T> a, Batch<T> b) {
  if constexpr (std::is_unsigned_v<T>) {  // Only AVX-512 and NEON compare unsigned bytes.
    return !xsimd::all(integer::max(a, b) == b);
  } else {
    return xsimd::any(a > b);
  }
}

template <class T>
STRIPEHMM_INLINE T largest(Batch<T> value) {
  alignas(Batch<T>) T lanes[Batch<T>::size];
  value.store_aligned(lanes);
  T result = lanes[0];
  for (const T lane : lanes) result = lane > result ? lane : result;
  return result;
}

}  // namespace stripehmm::simd::STRIPEHMM_ISA::integer

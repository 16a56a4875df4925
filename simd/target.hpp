// The instruction set that this translation unit is compiled for.
//
// The linker keeps one copy of an inline function or template, whichever flags built it. So all
// kernel code is in namespace simd::STRIPEHMM_ISA, and calls no standard container, algorithm or
// other shared inline function. tests/simd/symbols.sh holds the objects to that.
#pragma once

// GCC 12's AVX-512 intrinsics pass an undefined register on purpose, and then warn (bug 105593).
#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "stripehmm/isa.hpp"

#define STRIPEHMM_INLINE [[gnu::always_inline]] inline

namespace stripehmm::simd::STRIPEHMM_ISA {

inline constexpr Isa this_isa = Isa::STRIPEHMM_ISA;

#if defined(STRIPEHMM_ISA_avx512)
using Arch = xsimd::avx512bw;
#elif defined(STRIPEHMM_ISA_avx2)
using Arch = xsimd::fma3<xsimd::avx2>;
#elif defined(STRIPEHMM_ISA_sse)
using Arch = xsimd::sse2;
#else
using Arch = xsimd::neon64;
#endif

template <class T>
using Batch = xsimd::batch<T, Arch>;

}  // namespace stripehmm::simd::STRIPEHMM_ISA

// Match emissions for V sequences at once, each lane with a residue of its own.
#pragma once

#include "simd/moves.hpp"
#include "simd/score_kernels.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

#if defined(STRIPEHMM_ISA_avx512)

/// The table is [block][code][node in the block].
inline constexpr std::size_t lookup_block = 1;

/// A node's 32 codes fill two registers, so one permute serves every lane.
STRIPEHMM_INLINE void look_up(const float* block, const std::int32_t* codes, Floats* out) {
  *out = _mm512_permutex2var_ps(pinned(Floats::load_aligned(block)), _mm512_loadu_si512(codes),
                                pinned(Floats::load_aligned(block + V)));
}

#else

inline constexpr std::size_t lookup_block = 4;

/// In each group of four lanes, alternates runs of `run` lanes from one half of a and of b.
template <std::size_t run, std::size_t half>
struct Interleave {
  static constexpr int of(std::size_t z) {
    const std::size_t in_group = z % 4;
    const std::size_t taken = run == 1 ? in_group / 2 : in_group % 2;
    return static_cast<int>(z - in_group + 2 * half + taken + (in_group / run % 2) * V);
  }
};

/// Four nodes of lane z, and of lane z + 4 if there is one.
STRIPEHMM_INLINE Floats four_nodes(const float* block, const std::int32_t* codes, std::size_t z) {
#if defined(STRIPEHMM_ISA_avx2)
  return _mm256_loadu2_m128(block + 4 * codes[z + 4], block + 4 * codes[z]);
#else
  return Floats::load_aligned(block + 4 * codes[z]);
#endif
}

/// Each lane loads four nodes of its own code, and a 4 x 4 transpose sorts them by node.
STRIPEHMM_INLINE void look_up(const float* block, const std::int32_t* codes, Floats* out) {
  const Floats a = four_nodes(block, codes, 0), b = four_nodes(block, codes, 1);
  const Floats c = four_nodes(block, codes, 2), d = four_nodes(block, codes, 3);
  const Floats ab01 = pick<Interleave<1, 0> >(a, b), ab23 = pick<Interleave<1, 1> >(a, b);
  const Floats cd01 = pick<Interleave<1, 0> >(c, d), cd23 = pick<Interleave<1, 1> >(c, d);
  out[0] = pick<Interleave<2, 0> >(ab01, cd01);
  out[1] = pick<Interleave<2, 1> >(ab01, cd01);
  out[2] = pick<Interleave<2, 0> >(ab23, cd23);
  out[3] = pick<Interleave<2, 1> >(ab23, cd23);
}

#endif

STRIPEHMM_INLINE void look_up(const float* block, const std::int32_t* codes, Two<Floats>* out) {
  Floats low[lookup_block], high[lookup_block];
  look_up(block, codes, low);
  look_up(block, codes + V, high);
#pragma GCC unroll 4
  for (std::size_t k = 0; k < lookup_block; ++k) out[k] = {low[k], high[k]};
}

}  // namespace stripehmm::simd::STRIPEHMM_ISA

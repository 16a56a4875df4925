// How baseline code reaches a family of kernels.
//
// A family has a header of plain structs, with a table of function pointers and the declaration
//   template <Isa> const Table& family();
// Its source file, compiled once for each instruction set, defines that template and instantiates
// it for `this_isa` alone.
#pragma once

#include "stripehmm/isa.hpp"

namespace stripehmm::simd {

/// Returns `pick.operator()<isa>()`, as in
///   dispatch(isa, []<Isa I>() { return &score_kernels<I>(); })
template <class Pick>
auto dispatch([[maybe_unused]] Isa isa, Pick pick) {
#if defined(__x86_64__)
  if (isa == Isa::avx512) return pick.template operator()<Isa::avx512>();
  if (isa == Isa::avx2) return pick.template operator()<Isa::avx2>();
  return pick.template operator()<Isa::sse>();
#else
  return pick.template operator()<Isa::neon>();
#endif
}

}  // namespace stripehmm::simd

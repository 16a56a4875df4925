// What the filters' tables and workspaces are made of.
#pragma once

#include <cstdint>
#include <vector>

#include "simd/dispatch.hpp"
#include "simd/filter_kernels.hpp"
#include "support/aligned.hpp"

namespace stripehmm::detail {

struct FilterScratch {
  AlignedVector<std::uint8_t> bytes;
  AlignedVector<std::int16_t> words;
  AlignedVector<std::int8_t> carry_in, carry_out;
  std::vector<simd::SsvTarget> targets;
  std::vector<std::uint32_t> found;
  std::vector<std::size_t> order;
};

/// Throws Error if this machine cannot run `isa`.
inline const simd::FilterKernels& filter_kernels(Isa isa) {
  require_supported(isa);
  return *simd::dispatch(isa, []<Isa I>() { return &simd::filter_kernels<I>(); });
}

}  // namespace stripehmm::detail

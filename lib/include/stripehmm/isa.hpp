// The instruction sets that kernels are built for, chosen at run time.
#pragma once

#include <span>
#include <string_view>

#include "stripehmm/export.hpp"

namespace stripehmm {

enum class Isa { sse, avx2, avx512, neon };

STRIPEHMM_API std::string_view name(Isa isa);

/// Those that this CPU and its operating system can run, narrowest first. Never empty.
STRIPEHMM_API std::span<const Isa> supported_isas();

inline Isa widest_isa() { return supported_isas().back(); }

/// Throws Error if this machine cannot run `isa`.
STRIPEHMM_API void require_supported(Isa isa);

}  // namespace stripehmm

#include "stripehmm/isa.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

// The features are those that cmake/flags.cmake enables. The compiler's check also asks whether
// the operating system saves the registers.
std::vector<Isa> detect() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return {Isa::sse};
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    return {Isa::sse, Isa::avx2, Isa::avx512};
  }
  return {Isa::sse, Isa::avx2};
#else
  return {Isa::neon};
#endif
}

}  // namespace

std::string_view name(Isa isa) {
  constexpr std::array<std::string_view, 4> names = {"sse", "avx2", "avx512", "neon"};
  return names.at(static_cast<std::size_t>(isa));
}

std::span<const Isa> supported_isas() {
  static const std::vector<Isa> isas = detect();
  return isas;
}

void require_supported(Isa isa) {
  const auto isas = supported_isas();
  if (std::find(isas.begin(), isas.end(), isa) == isas.end()) {
    throw Error(fmt::format("this machine cannot run {}; its widest instruction set is {}",
                            name(isa), name(widest_isa())));
  }
}

}  // namespace stripehmm

#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace stripehmm::detail {

/// While it lives, this thread rounds to nearest, traps nothing and flushes subnormal results to
/// zero, which some CPUs are a hundred times slower without. Build tables before making one.
class KernelFloatMode {
 public:
  KernelFloatMode() : saved_(get()) { set(wanted); }
  ~KernelFloatMode() { set(saved_); }
  KernelFloatMode(const KernelFloatMode&) = delete;
  KernelFloatMode& operator=(const KernelFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t wanted = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON;
  static std::uint64_t get() { return _mm_getcsr(); }
  static void set(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#else
  static constexpr std::uint64_t wanted = 1U << 24;  // FPCR.FZ
  static std::uint64_t get() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void set(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

  std::uint64_t saved_;
};

}  // namespace stripehmm::detail

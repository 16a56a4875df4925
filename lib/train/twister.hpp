#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>

namespace stripehmm::training {

/// The numbers of std::mt19937_64, made one at a time. libstdc++ makes 312 at once, with a branch
/// on a random bit for each, and that takes longer than drawing a whole short sequence.
class Twister {
 public:
  explicit Twister(std::uint64_t seed) {
    state_[0] = seed;
    for (std::size_t n = 1; n < size; ++n) {
      state_[n] = seed = Std::initialization_multiplier * (seed ^ seed >> 62) + n;
    }
  }

  std::uint64_t operator()() {
    constexpr std::uint64_t low = (std::uint64_t{1} << Std::mask_bits) - 1;
    const auto ahead = [this](std::size_t by) {
      return at_ + by < size ? at_ + by : at_ + by - size;
    };
    std::uint64_t x = (state_[at_] & ~low) | (state_[ahead(1)] & low);
    x = state_[at_] = state_[ahead(Std::shift_size)] ^ x >> 1 ^ (x & 1) * Std::xor_mask;
    at_ = ahead(1);
    x ^= x >> Std::tempering_u & Std::tempering_d;
    x ^= x << Std::tempering_s & Std::tempering_b;
    x ^= x << Std::tempering_t & Std::tempering_c;
    return x ^ x >> Std::tempering_l;
  }

 private:
  using Std = std::mt19937_64;
  static constexpr std::size_t size = Std::state_size;

  std::array<std::uint64_t, size> state_;
  std::size_t at_ = 0;
};

}  // namespace stripehmm::training

// The floating-point primitives of one instruction set, for baseline code to call.
#pragma once

#include <cstddef>
#include <cstdint>

#include "stripehmm/isa.hpp"

namespace stripehmm::test {

inline constexpr std::size_t most_lanes = 16;
using LaneValues = double[most_lanes];

/// What Floats or Doubles make of `x`.
struct Moves {
  LaneValues shifted_one, shifted_two, reversed, converted, spread[4];
  double total;
};

struct Probe {
  float x[most_lanes];
  std::int32_t codes[most_lanes];
  alignas(64) float table[32 * 4];

  std::size_t lanes, lookup_block;
  Moves floats, doubles;
  LaneValues exponent, mantissa, whole, scaled_down, term, quick_term, precise_term, wide_exponent,
      wide_mantissa, looked_up[4];
};

template <Isa>
void run_probe(Probe& probe);

}  // namespace stripehmm::test

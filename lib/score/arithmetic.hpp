// The families that the kernels' arithmetics fall into.
#pragma once

#include "simd/score_kernels.hpp"

namespace stripehmm::detail {

constexpr bool is_scaled(simd::Arithmetic arithmetic) {
  using enum simd::Arithmetic;
  return arithmetic == scaled_float || arithmetic == scaled_double;
}

constexpr bool is_extended(simd::Arithmetic arithmetic) {
  using enum simd::Arithmetic;
  return arithmetic == extended || arithmetic == extended_double;
}

/// Its cells are made of floats, not doubles.
constexpr bool has_floats(simd::Arithmetic arithmetic) {
  using enum simd::Arithmetic;
  return arithmetic == scaled_float || arithmetic == extended || arithmetic == split_log;
}

}  // namespace stripehmm::detail

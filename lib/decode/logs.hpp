#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace stripehmm::decode {

inline constexpr double log_zero = -std::numeric_limits<double>::infinity();

inline double log_add(double a, double b) {
  const double high = std::max(a, b);
  return high == log_zero ? high : high + std::log1p(std::exp(std::min(a, b) - high));
}

/// exp(part - whole), where a part of zero has no share even in a whole of zero.
inline double share(double log_part, double log_whole) {
  return log_part == log_zero ? 0 : std::exp(log_part - log_whole);
}

inline double share_of_first(double a, double b) { return share(a, log_add(a, b)); }

}  // namespace stripehmm::decode
